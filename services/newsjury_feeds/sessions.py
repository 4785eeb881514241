"""A market's last trading session, for jobs that run once after each close."""

import datetime as dt
from typing import NamedTuple

from newsjury.market.calendars import local_date, next_session, session_close

MAX_CLOSURE = dt.timedelta(days=21)


class Session(NamedTuple):
    date: dt.date
    close: dt.datetime
    next_close: dt.datetime


def last_session(ticker: str, now: dt.datetime) -> Session:
    """The latest session of the ticker's exchange that has closed by `now`."""
    date = next_session(ticker, local_date(ticker, now) - MAX_CLOSURE)
    while (next_close := session_close(ticker, following := next_session(ticker, date))) <= now:
        date = following
    return Session(date, session_close(ticker, date), next_close)
