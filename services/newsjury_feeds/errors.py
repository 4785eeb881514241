"""Why a poll failed, and how long to wait before the next."""

import datetime as dt
from typing import Literal

from newsjury.errors import UserError
from newsjury.providers.back_off import back_off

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

PROVIDER_WIDE: frozenset[Kind] = frozenset(
    {"rate_limited", "refused", "unreachable", "timeout", "server_error", "error_reply"}
)
"""Failures of the provider as a whole, which delay its jobs for every ticker."""

FIRST_BACK_OFF = dt.timedelta(minutes=1)
MAX_BACK_OFF = dt.timedelta(hours=1)
MAX_RETRY_AFTER = dt.timedelta(days=1)


class FeedError(UserError):
    def __init__(
        self, kind: Kind, message: str, retry_after: dt.timedelta | None = None, status: int = 0
    ) -> None:
        super().__init__(message)
        self.kind: Kind = kind
        self.status = status
        self.retry_after = min(retry_after or dt.timedelta(0), MAX_RETRY_AFTER)


def retry_delay(error: FeedError, failures: int, interval: dt.timedelta) -> dt.timedelta:
    """The wait after this many failures in a row, of a job that is polled every `interval`."""
    spans = min(interval, FIRST_BACK_OFF), MAX_BACK_OFF, error.retry_after
    return dt.timedelta(seconds=back_off(failures, *(span.total_seconds() for span in spans)))
