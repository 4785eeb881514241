"""Made-up bars and events, and what an agent makes of them."""

import datetime as dt

import numpy as np

from newsjury.events.facts.prices import Bar, Split
from newsjury.market.calendars import next_session, session_close, session_open
from newsjury.market.snapshots.table import SnapshotTable
from tests.support.data import FIXTURES
from tests.support.items import AS_OF, make_item

PRICE_FILES = FIXTURES / "prices"
LAST_SESSION = dt.date(2024, 10, 14)
"""The last to close before `AS_OF`."""


def utc(text):
    return dt.datetime.fromisoformat(text).replace(tzinfo=dt.UTC)


def sessions(count, ticker="ACME", end=LAST_SESSION):
    days = [next_session(ticker, end - dt.timedelta(days=2 * count + 20))]
    while (day := next_session(ticker, days[-1])) <= end:
        days.append(day)
    return days[len(days) - count :]


def make_bars(closes, ticker="ACME", *, volumes=None, end=LAST_SESSION, source="bars", **fields):
    """One bar a session, the last on `end`."""
    volumes = [1e6] * len(closes) if volumes is None else volumes
    return [
        Bar(
            subject=ticker,
            source=source,
            known_at=session_close(ticker, day),
            date=day,
            open=close,
            high=close,
            low=close,
            close=close,
            volume=volume,
            **fields,
        )
        for day, close, volume in zip(
            sessions(len(closes), ticker, end), closes, volumes, strict=True
        )
    ]


def walk(count, seed=0, drift=0.0, noise=0.015):
    return (100 * np.exp(np.random.default_rng(seed).normal(drift, noise, count).cumsum())).tolist()


def make_split(date, ratio, ticker="ACME", **fields):
    defaults = {"source": "splits", "known_at": session_open(ticker, date)}
    return Split(subject=ticker, date=date, ratio=ratio, **{**defaults, **fields})


def view_of(facts, as_of=AS_OF):
    return SnapshotTable(facts).view(as_of)


def answer_of(agent, facts, ticker="ACME", as_of=AS_OF):
    return agent.analyze(make_item(ticker, as_of=as_of), view_of(facts, as_of))


def assessment_of(agent, facts, ticker="ACME", as_of=AS_OF):
    result = answer_of(agent, facts, ticker, as_of)
    assert result.status == "ok", result.reasoning
    return result.assessments[0]
