"""Why a poll failed, and how long to wait before the next."""

import datetime as dt
import random
from typing import Literal

from newsjury.errors import UserError

Kind = Literal[
    "rate_limited",
    "refused",
    "unreachable",
    "timeout",
    "server_error",
    "error_reply",
    "rejected",
    "not_found",
    "too_large",
    "malformed",
    "silent",
    "daily_cap",
    "internal",
]

OF_THE_PROVIDER: frozenset[Kind] = frozenset(
    {"rate_limited", "refused", "unreachable", "timeout", "server_error", "error_reply"}
)
"""Failures of the provider as a whole, which delay its jobs for every ticker."""

FIRST_BACK_OFF = dt.timedelta(minutes=1)
MAX_BACK_OFF = dt.timedelta(hours=1)
MAX_RETRY_AFTER = dt.timedelta(days=1)
JITTER = 0.5


class FeedError(UserError):
    def __init__(
        self, kind: Kind, message: str, retry_after: dt.timedelta | None = None, status: int = 0
    ) -> None:
        super().__init__(message)
        self.kind: Kind = kind
        self.status = status
        self.retry_after = min(retry_after or dt.timedelta(0), MAX_RETRY_AFTER)


def back_off(failures: int, interval: dt.timedelta, asked: dt.timedelta) -> dt.timedelta:
    """Doubles with each failure in a row, and is never less than the provider asked for."""
    doubled: dt.timedelta = min(interval, FIRST_BACK_OFF) * 2 ** min(failures - 1, 20)
    return max(min(doubled, MAX_BACK_OFF) * random.uniform(1, 1 + JITTER), asked)
