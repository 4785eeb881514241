"""Daily bars: the market's moves, plus each company's own."""

import datetime as dt
import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsjury.events.facts.base import Fact
from newsjury.events.facts.prices import Bar, FreeFloat, Halt
from newsjury.market.calendars import next_session, session_close, session_open
from newsjury_embedded.synthetic.companies import SOURCE, InventedCompany

Column = NDArray[np.float64]

MARKET_VOLATILITY = 0.007
OWN_VOLATILITY = 0.012
FULL_TREND = 0.003
"""These three are per session."""
STEADY_SESSIONS = 20
"""At full trend, a company's own noise cancels out over each such stretch."""
OVERNIGHT = 0.3
"""The part of a session's move that is already in its open."""


class Session(NamedTuple):
    date: dt.date
    close: dt.datetime


class Tape(NamedTuple):
    """One ticker's prices, a row for each session."""

    sessions: list[Session]
    open: Column
    high: Column
    low: Column
    close: Column
    volume: Column


def last_sessions(ticker: str, end: dt.datetime, count: int) -> list[Session]:
    """The latest that had closed by `end`."""
    sessions = []
    date = next_session(ticker, end.date() - dt.timedelta(days=2 * count + 30))
    while (close := session_close(ticker, date)) <= end:
        sessions.append(Session(date, close))
        date = next_session(ticker, date)
    return sessions[-count:]


def index_tape(sessions: list[Session], dice: random.Random) -> Tape:
    noise = np.random.default_rng(dice.getrandbits(64))
    moves = noise.normal(0, MARKET_VOLATILITY, len(sessions))
    return _tape(sessions, moves, noise, last_close=500, usual_volume=5e7, decimals=2)


def company_tape(company: InventedCompany, index: Tape, dice: random.Random) -> Tape:
    character, count = company.character, len(index.sessions)
    noise = np.random.default_rng(dice.getrandbits(64))
    own = noise.normal(0, OWN_VOLATILITY * dice.uniform(0.8, 1.4), count)
    stretch = np.arange(count)[::-1] // STEADY_SESSIONS
    own -= abs(character.trend) * (np.bincount(stretch, own) / np.bincount(stretch))[stretch]
    market = np.diff(np.log(index.close), prepend=np.log(index.close[0]))
    moves = character.trend * FULL_TREND + own + (1 - abs(character.trend) / 2) * market
    scale, decimals = (40, 0) if company.in_jakarta else (1, 2)
    tape = _tape(
        index.sessions,
        moves,
        noise,
        last_close=scale * dice.uniform(40, 240),
        usual_volume=dice.uniform(2e6, 9e6) * (8 if company.in_jakarta else 1),
        decimals=decimals,
    )
    # Buyers in charge trade more on rising days, and sellers on falling ones.
    tape.volume[:] = np.round(tape.volume * (1 + 0.3 * character.flows * np.sign(moves)), -2)
    if character.halted:
        for column in (tape.open, tape.high, tape.low, tape.close):
            column[-1] = tape.close[-2]
        tape.volume[-1] = 0
    return tape


def bars(ticker: str, tape: Tape) -> Iterator[Bar]:
    sessions, *columns = tape
    for session, (first, high, low, close, volume) in zip(
        sessions, np.column_stack(columns).tolist(), strict=True
    ):
        yield Bar(
            subject=ticker,
            source=SOURCE,
            known_at=session.close,
            date=session.date,
            open=first,
            high=high,
            low=low,
            close=close,
            volume=volume,
            as_traded=True,
        )


def trading_facts(company: InventedCompany, tape: Tape, dice: random.Random) -> Iterator[Fact]:
    yield from bars(company.ticker, tape)
    yield FreeFloat(subject=company.ticker, source=SOURCE, fraction=dice.randint(20, 90) / 100)
    if company.character.halted:
        since = session_open(company.ticker, tape.sessions[-1].date)
        yield Halt(**company.stamp(since), halted_at=since, reason="News pending")


def _tape(
    sessions: list[Session],
    moves: Column,
    noise: np.random.Generator,
    *,
    last_close: float,
    usual_volume: float,
    decimals: int,
) -> Tape:
    count, spread = len(moves), float(moves.std())
    close = last_close * np.exp(np.cumsum(moves) - moves.sum())
    # The jitter leaves the overnight move no clue to the rest of the day.
    jitter = noise.normal(0, spread * np.sqrt(OVERNIGHT * (1 - OVERNIGHT)), count)
    first = close * np.exp(jitter - (1 - OVERNIGHT) * moves)
    high = np.maximum(first, close) * np.exp(np.abs(noise.normal(0, spread / 2, count)))
    low = np.minimum(first, close) * np.exp(-np.abs(noise.normal(0, spread / 2, count)))
    volume = usual_volume * noise.lognormal(0, 0.2, count) * (0.7 + 0.4 * np.abs(moves) / spread)
    tick = 10.0**-decimals
    first, high, low, close = np.round([first, high, low, close], decimals).clip(min=tick)
    return Tape(sessions, first, high, low, close, np.round(volume, -2))
