"""Daily bars: the market's moves, plus each company's own."""

import datetime as dt
import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from newsjury.events.facts.base import Fact
from newsjury.events.facts.prices import Bar, FreeFloat, Halt
from newsjury.market.calendars import next_session, session_close, session_open
from newsjury.market.prices import Column
from newsjury_embedded.synthetic.companies import SOURCE, InventedCompany

MARKET_VOLATILITY = 0.007
OWN_VOLATILITY = 0.012
FULL_TREND = 0.003
"""Both volatilities and the trend are log returns per session."""
STEADY_SESSIONS = 20
"""At full trend, a company's own noise cancels out over each such stretch."""
OVERNIGHT = 0.3
"""The part of a session's move that is already in its open."""


class Session(NamedTuple):
    date: dt.date
    close: dt.datetime


class Ohlcv(NamedTuple):
    """One ticker's prices, a row for each session."""

    sessions: list[Session]
    open: Column
    high: Column
    low: Column
    close: Column
    volume: Column


def last_sessions(ticker: str, end: dt.datetime, count: int) -> list[Session]:
    """The latest `count` sessions that had closed by `end`."""
    sessions = []
    date = next_session(ticker, end.date() - dt.timedelta(days=2 * count + 30))
    while (close := session_close(ticker, date)) <= end:
        sessions.append(Session(date, close))
        date = next_session(ticker, date)
    return sessions[-count:]


def index_prices(sessions: list[Session], rng: random.Random) -> Ohlcv:
    noise = np.random.default_rng(rng.getrandbits(64))
    moves = noise.normal(0, MARKET_VOLATILITY, len(sessions))
    return _daily_prices(sessions, moves, noise, last_close=500, usual_volume=5e7, decimals=2)


def company_prices(company: InventedCompany, index: Ohlcv, rng: random.Random) -> Ohlcv:
    character, count = company.character, len(index.sessions)
    noise = np.random.default_rng(rng.getrandbits(64))
    own = noise.normal(0, OWN_VOLATILITY * rng.uniform(0.8, 1.4), count)
    stretch = np.arange(count)[::-1] // STEADY_SESSIONS
    own -= abs(character.trend) * (np.bincount(stretch, own) / np.bincount(stretch))[stretch]
    market = np.diff(np.log(index.close), prepend=np.log(index.close[0]))
    moves = character.trend * FULL_TREND + own + (1 - abs(character.trend) / 2) * market
    scale, decimals = (40, 0) if company.in_jakarta else (1, 2)
    prices = _daily_prices(
        index.sessions,
        moves,
        noise,
        last_close=scale * rng.uniform(40, 240),
        usual_volume=rng.uniform(2e6, 9e6) * (8 if company.in_jakarta else 1),
        decimals=decimals,
    )
    # Net buying raises the volume of rising days, and net selling that of falling days.
    prices.volume[:] = np.round(prices.volume * (1 + 0.3 * character.flows * np.sign(moves)), -2)
    if character.halted:
        for column in (prices.open, prices.high, prices.low, prices.close):
            column[-1] = prices.close[-2]
        prices.volume[-1] = 0
    return prices


def bars(ticker: str, prices: Ohlcv) -> Iterator[Bar]:
    sessions, *columns = prices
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


def trading_facts(company: InventedCompany, prices: Ohlcv, rng: random.Random) -> Iterator[Fact]:
    yield from bars(company.ticker, prices)
    yield FreeFloat(subject=company.ticker, source=SOURCE, fraction=rng.randint(20, 90) / 100)
    if company.character.halted:
        since = session_open(company.ticker, prices.sessions[-1].date)
        yield Halt(**company.stamp(since), halted_at=since, reason="News pending")


def _daily_prices(
    sessions: list[Session],
    moves: Column,
    noise: np.random.Generator,
    *,
    last_close: float,
    usual_volume: float,
    decimals: int,
) -> Ohlcv:
    count, spread = len(moves), float(moves.std())
    close = last_close * np.exp(np.cumsum(moves) - moves.sum())
    # With this jitter, the overnight move is uncorrelated with the rest of the day's.
    jitter = noise.normal(0, spread * np.sqrt(OVERNIGHT * (1 - OVERNIGHT)), count)
    first = close * np.exp(jitter - (1 - OVERNIGHT) * moves)
    high = np.maximum(first, close) * np.exp(np.abs(noise.normal(0, spread / 2, count)))
    low = np.minimum(first, close) * np.exp(-np.abs(noise.normal(0, spread / 2, count)))
    volume = usual_volume * noise.lognormal(0, 0.2, count) * (0.7 + 0.4 * np.abs(moves) / spread)
    tick = 10.0**-decimals
    first, high, low, close = np.round([first, high, low, close], decimals).clip(min=tick)
    return Ohlcv(sessions, first, high, low, close, np.round(volume, -2))
