"""How long to wait before a failed request is tried again."""

import datetime as dt
import random
from contextlib import suppress
from email.utils import parsedate_to_datetime

JITTER = 0.5
"""The largest share by which a wait is lengthened at random, so that retries spread out."""


def back_off(
    failures: int, first_seconds: float, max_seconds: float, asked_seconds: float = 0
) -> float:
    """Seconds to wait. They double with each failure in a row up to `max_seconds`, plus jitter.

    The wait is never shorter than `asked_seconds`, the server's Retry-After.
    """
    doubled = min(first_seconds * 2.0 ** min(failures - 1, 64), max_seconds)
    return max(doubled * random.uniform(1, 1 + JITTER), asked_seconds)


def wait_in(header: str, now: dt.datetime) -> dt.timedelta | None:
    """The wait that a Retry-After header asks for, as seconds, a Unix time or an HTTP date."""
    with suppress(ValueError, OverflowError):
        seconds = float(header)
        return dt.timedelta(seconds=seconds - now.timestamp() if seconds > 1e9 else seconds)
    with suppress(ValueError, TypeError):
        return parsedate_to_datetime(header) - now
    return None
