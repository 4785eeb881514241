"""The bull target and the bear floor, from the company's own volatility, chart and valuation."""

import math
from statistics import fmean
from typing import NamedTuple

from newsjury.events.assessment import PriceLevels
from newsjury.governance.wording import price_text
from newsjury.text import listed

HORIZON_YEARS = 0.25
MIN_ATRS = 5
"""The usual move is at least this many ATR, so that a calm year does not hide a wild week."""
MAX_MOVE = 0.6
MIN_DISTANCE, MAX_DISTANCE = 0.5, 2.0
"""A level's distance from the close, in usual moves: nearer is noise, further out of reach."""


class Bound(NamedTuple):
    price: float
    basis: str


def usual_move(prices: PriceLevels) -> float:
    """One standard deviation of the log price over the horizon."""
    by_volatility = (prices.volatility or 0.0) * math.sqrt(HORIZON_YEARS)
    return min(max(by_volatility, MIN_ATRS * prices.atr / prices.close), MAX_MOVE)


def bound(side: int, prices: PriceLevels, fair_value: float | None) -> Bound:
    """The bull target for a side of +1, the bear floor for -1.

    It lies at the mean distance of the usual move, the next chart level and the peers' valuation.
    """
    above = {"resistance": prices.resistance, "the 52-week high": prices.high_52w}
    below = {"support": prices.support, "the 52-week low": prices.low_52w}
    move = usual_move(prices)
    anchors = {f"the usual three-month move ({math.expm1(side * move):+.0%})": move}

    def distance(level: float) -> float:
        return side * (math.log(level) - math.log(prices.close))

    for name, level in (above if side > 0 else below).items():
        if level and level > 0 and MIN_DISTANCE * move <= distance(level) <= MAX_DISTANCE * move:
            anchors[f"{name} ({price_text(level)})"] = distance(level)
            break
    # Unlike an old high or low, a valuation pulls no less for being far away.
    if fair_value and distance(fair_value) >= MIN_DISTANCE * move:
        capped = ", capped" if distance(fair_value) > MAX_DISTANCE * move else ""
        name = f"the price at peers' multiples ({price_text(fair_value)}{capped})"
        anchors[name] = min(distance(fair_value), MAX_DISTANCE * move)
    basis = f"{'the mean of ' if len(anchors) > 1 else ''}{listed(list(anchors))}"
    return Bound(prices.close * math.exp(side * fmean(anchors.values())), basis)
