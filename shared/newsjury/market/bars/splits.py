"""Puts a series on the basis of its last close.

Files rarely say whether they are adjusted, so the prices decide: a split is applied only where
they still jump by its ratio. That also makes it impossible to apply one twice.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from newsjury.events.facts.prices import Split
from newsjury.market.bars.columns import Rows, day_of

SMALL_RATIO = 1.25
"""A day's move can hide a split of a smaller ratio, so prices as traded always get adjusted."""
SUSPECT_JUMP = 1.8
IMPOSSIBLE_JUMP = 10.0
EVENT_TURNOVER = 4.0
"""A jump is real, not a split, if both volume and turnover exceed this many times their median."""


def split_steps(rows: Rows, splits: Sequence[Split]) -> tuple[NDArray[np.float64], list[int]]:
    """The split ratio that takes effect at each bar, and the bars where one is only suspected."""
    moves = np.ones(len(rows))
    moves[1:] = rows["close"][1:] / rows["close"][:-1]
    steps = np.ones(len(rows))
    for split in splits:
        at = int(np.searchsorted(rows["day"], day_of(split.date)))
        if 0 < at < len(rows) and _is_in_prices(split.ratio, moves[at] * steps[at], rows[at - 1]):
            steps[at] *= split.ratio
    jumps = np.abs(np.log(moves * steps))
    suspected = [
        at
        for at in np.flatnonzero(jumps >= math.log(SUSPECT_JUMP)).tolist()
        if steps[at] == 1 and (jumps[at] >= math.log(IMPOSSIBLE_JUMP) or not _is_real(rows, at))
    ]
    steps[suspected] = 1 / moves[suspected]
    return steps, suspected


def _is_in_prices(ratio: float, move: float, before: np.void) -> bool:
    if before["as_traded"] and 1 / SMALL_RATIO < ratio < SMALL_RATIO:
        return True
    return abs(math.log(move * ratio)) < abs(math.log(move))


def _is_real(rows: Rows, at: int) -> bool:
    before, bar = rows[max(0, at - 20) : at], rows[at]
    shares, money = np.median(before["volume"]), np.median(before["volume"] * before["close"])
    return bool(
        bar["volume"] > EVENT_TURNOVER * shares
        and bar["volume"] * bar["close"] > EVENT_TURNOVER * money
    )
