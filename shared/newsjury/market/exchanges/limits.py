"""Daily price limits and floor prices, by exchange and date."""

import datetime as dt
import math
from typing import NamedTuple

from newsjury.market.exchanges.table import market_of

Bands = tuple[tuple[float, float], ...]
"""Pairs of a price and the tick or limit that applies up to it, in rising order."""


class Limits(NamedTuple):
    """How far a session may move from the previous close, as fractions of it."""

    since: dt.date
    down: Bands
    up: Bands


class PriceRules(NamedTuple):
    ticks: Bands
    limits: tuple[Limits, ...]
    """The limits that have applied over time, oldest first."""
    floors: tuple[float, ...] = ()


def _flat(fraction: float) -> Bands:
    return ((math.inf, fraction),)


_INDONESIA_TIERS = ((200, 0.35), (5_000, 0.25), (math.inf, 0.20))
_INDONESIA = PriceRules(
    ticks=((200, 1), (500, 2), (2_000, 5), (5_000, 10), (math.inf, 25)),
    limits=(
        Limits(dt.date(2017, 1, 3), _INDONESIA_TIERS, _INDONESIA_TIERS),
        Limits(dt.date(2020, 3, 10), _flat(0.10), _INDONESIA_TIERS),
        Limits(dt.date(2020, 3, 13), _flat(0.07), _INDONESIA_TIERS),
        Limits(dt.date(2023, 6, 5), _flat(0.15), _INDONESIA_TIERS),
        Limits(dt.date(2023, 9, 4), _INDONESIA_TIERS, _INDONESIA_TIERS),
        Limits(dt.date(2025, 4, 8), _flat(0.15), _INDONESIA_TIERS),
    ),
    floors=(50, 1),  # the regular boards, and the watchlist board
)
_TAIWAN = PriceRules(
    ticks=((10, 0.01), (50, 0.05), (100, 0.1), (500, 0.5), (1_000, 1), (math.inf, 5)),
    limits=(Limits(dt.date(2015, 6, 1), _flat(0.10), _flat(0.10)),),
)
PRICE_RULES = {"JK": _INDONESIA, "TW": _TAIWAN, "TWO": _TAIWAN}


def price_limits(ticker: str, date: dt.date, previous: float) -> tuple[float, float] | None:
    """The lowest and highest price allowed on `date`, rounded inward to the tick."""
    rules = PRICE_RULES.get(market_of(ticker))
    in_force = [each for each in rules.limits if each.since <= date] if rules else []
    if not rules or not in_force:
        return None
    lowest = previous * (1 - _within(in_force[-1].down, previous))
    highest = previous * (1 + _within(in_force[-1].up, previous))
    down_tick, up_tick = _within(rules.ticks, lowest), _within(rules.ticks, highest)
    return (
        round(math.ceil(round(lowest / down_tick, 6)) * down_tick, 6),
        round(math.floor(round(highest / up_tick, 6)) * up_tick, 6),
    )


def is_floor(ticker: str, price: float) -> bool:
    rules = PRICE_RULES.get(market_of(ticker))
    return rules is not None and round(price, 6) in rules.floors


def _within(bands: Bands, price: float) -> float:
    return next(value for bound, value in bands if round(price, 6) <= bound)
