"""The size of a BUY: half Kelly on the plan's odds, within two caps."""

import math
from typing import NamedTuple

from newsjury.events.item import PlanRecord
from newsjury.events.verdict import Odds
from newsjury.numbers import settle

ASSUMED_EDGE = 0.25
"""The expected gain for each unit at risk, at a score of 1. An assumption, not a measurement."""
PRIOR_PLANS = 20
"""The prior counts for as much as this many resolved plans."""
MAX_SIZE_PCT = 10.0
MAX_LOSS_PCT = 1.0
"""The most that a position may lose at its stop, in percent of capital."""


class Size(NamedTuple):
    pct: float
    odds: Odds
    why: str


def kelly_size(score: float, payoff: float, stop_distance: float, record: PlanRecord) -> Size:
    """`stop_distance` is the fraction of the entry price that is lost at the stop."""
    prior = (1 + ASSUMED_EDGE * score * payoff) / (1 + payoff)
    correction = (record.wins - record.expected_wins) / (PRIOR_PLANS + record.resolved)
    chance = min(max(prior + correction, 0.0), 1.0)
    half_kelly = settle(100 * (chance - (1 - chance) / payoff) / 2)
    limits = {
        "half Kelly": half_kelly,
        f"the cap of {MAX_SIZE_PCT:.0f}% of capital": MAX_SIZE_PCT,
        f"the cap of {MAX_LOSS_PCT:.0f}% of capital lost at the stop": MAX_LOSS_PCT / stop_distance,
    }
    binding = min(limits, key=limits.__getitem__)
    # Rounded down, so that no cap is passed.
    pct = max(math.floor(settle(100 * limits[binding])), 0) / 100
    odds = Odds(
        payoff=settle(payoff),
        prior=settle(prior),
        win_probability=settle(chance),
        half_kelly_pct=half_kelly,
    )
    basis = f"corrected by {record.resolved} resolved plans" if record.resolved else "assumed"
    terms = f"a payoff of {payoff:.2f} to 1 and a {chance:.0%} chance of winning ({basis})"
    if half_kelly <= 0:
        return Size(pct, odds, f"Size 0%: {terms} leave no edge to bet on.")
    return Size(pct, odds, f"Size {pct:.2f}%, set by {binding}, from {terms}.")
