"""The prices that a plan is built on: the range of a day, support and resistance."""

import math

import numpy as np

from newsjury.events.assessment import PriceLevels
from newsjury.market import indicators
from newsjury.market.calendars import currency
from newsjury.market.prices import YEAR, Column, PriceHistory
from newsjury_agents.assessment_builder import AssessmentBuilder
from newsjury_agents.snapshot.bar_inputs import QUARTER

LOOKBACK = 120
SWING_BARS = 5
"""A swing low is the lowest of this many bars on each side."""
CLEARANCE_ATR = 0.5
"""A level nearer to the close than this many ATR lies within a day's noise."""
NEAR_ATR = 1.5
NEAR_AN_EXTREME = 0.02

_WINDOWS = np.add.outer(range(2 * SWING_BARS + 1), range(LOOKBACK - 2 * SWING_BARS))
"""Each column holds the positions of one bar and of its neighbours on both sides."""


def price_levels(draft: AssessmentBuilder, bars: PriceHistory) -> PriceLevels:
    close = float(bars.close[-1])
    digits = max(2, 3 - math.floor(math.log10(close)))
    atr = indicators.atr(bars.high, bars.low, bars.close)
    clearance = CLEARANCE_ATR * atr
    resistance = _nearest_swing_low(-bars.high[-LOOKBACK:], -close - clearance)
    prices = {
        "close": close,
        "atr": atr,
        "support": _nearest_swing_low(bars.low[-LOOKBACK:], close - clearance),
        "resistance": resistance and -resistance,
        "high_52w": float(bars.high[-YEAR:].max()),
        "low_52w": float(bars.low[-YEAR:].min()),
    }
    prices = {name: round(price, digits) for name, price in prices.items() if price is not None}
    unit = currency(bars.ticker) or None
    for name, price in prices.items():
        draft.note(name, price, unit, digits if price and price % 1 else 0)
    volatility = round(indicators.volatility(bars.close[-QUARTER - 1 :]), 4)
    levels = PriceLevels.model_validate(
        {**prices, "date": bars.date(), "currency": unit, "volatility": volatility}
    )
    _describe(draft, levels, full_year=len(bars) >= YEAR)
    return levels


def _nearest_swing_low(lows: Column, below: float) -> float | None:
    """The highest swing low under `below`; else the lowest low, if that is under it."""
    windows = lows[_WINDOWS[:, : len(lows) - 2 * SWING_BARS]]
    middles = windows[SWING_BARS]
    swings: list[float] = [*middles[middles == windows.min(axis=0)].tolist(), float(lows.min())]
    return max([low for low in swings if low < below], default=None)


def _describe(draft: AssessmentBuilder, at: PriceLevels, full_year: bool) -> None:
    if full_year and at.high_52w and at.low_52w and at.high_52w > 1.1 * at.low_52w:
        if at.close >= at.high_52w * (1 - NEAR_AN_EXTREME):
            draft.say(
                "The close of {close:,} is near its one-year high of {high_52w:,}.", "chart", 0.3
            )
        elif at.close <= at.low_52w * (1 + NEAR_AN_EXTREME):
            draft.say(
                "The close of {close:,} is near its one-year low of {low_52w:,}.", "chart", -0.3
            )
    if not (at.support and at.resistance):
        return
    room_down, room_up = at.close - at.support, at.resistance - at.close
    if room_down <= NEAR_ATR * at.atr and room_up >= 2 * room_down:
        text = (
            "Support at {support:,} is close below, with room up to resistance at {resistance:,}."
        )
        draft.say(text, "chart", 0.2)
    elif room_up <= NEAR_ATR * at.atr and room_down >= 2 * room_up:
        text = (
            "Resistance at {resistance:,} is close above, and support is far down at {support:,}."
        )
        draft.say(text, "chart", -0.2)
