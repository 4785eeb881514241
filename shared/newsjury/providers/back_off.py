"""How long a server asks to be left alone."""

import datetime as dt
from contextlib import suppress
from email.utils import parsedate_to_datetime


def wait_in(header: str, now: dt.datetime) -> dt.timedelta | None:
    """Seconds, a Unix time or an HTTP date."""
    with suppress(ValueError, OverflowError):
        seconds = float(header)
        return dt.timedelta(seconds=seconds - now.timestamp() if seconds > 1e9 else seconds)
    with suppress(ValueError, TypeError):
        return parsedate_to_datetime(header) - now
    return None
