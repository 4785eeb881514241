"""Joins the files that continue one series of prices, and keeps other price bases apart."""

from collections.abc import Sequence

import numpy as np

from newsjury.events.facts.prices import Split
from newsjury.market.bars.columns import KnownBars, Origin, Rows, day_of, last_of_each

USUAL_DIFFERENCE = 0.002
"""How far two vendors' closes on one basis may differ, at the median."""
LARGEST_DIFFERENCE = 0.10
"""The same on any one day, which leaves room for a bar saved before the close."""
MAX_GAP_DAYS = 31
LARGEST_STEP = 1.4
"""From one file's last close to the next one's first. A 3-for-2 split is 1.5."""
AMPLE_BARS = 60


def distinct_series(bars: KnownBars, splits: Sequence[Split]) -> list[Rows]:
    """One series per price basis, each in date order, with the one to use first."""
    if not bars.has_several_origins():
        return [last_of_each(bars.rows, "day")]
    numbers = np.unique(bars.rows["origin"])
    runs = [last_of_each(bars.rows[bars.rows["origin"] == number], "day") for number in numbers]
    runs.sort(key=lambda run: (run["day"][0], bars.origins[run["origin"][0]]))
    series: list[Rows] = []
    for run in runs:
        home = next((at for at, rows in enumerate(series) if _continues(rows, run, splits)), None)
        if home is None:
            series.append(run)
        else:
            series[home] = _joined(series[home], run)
    return sorted(series, key=lambda rows: _merit(rows, bars.origins), reverse=True)


def _continues(earlier: Rows, later: Rows, splits: Sequence[Split]) -> bool:
    _, ours, theirs = np.intersect1d(earlier["day"], later["day"], return_indices=True)
    if len(ours):
        difference = np.abs(np.log(earlier["close"][ours] / later["close"][theirs]))
        return bool(
            np.median(difference) <= USUAL_DIFFERENCE and difference.max() <= LARGEST_DIFFERENCE
        )
    before, after = earlier[earlier["day"] < later["day"][0]][-1], later[0]
    if after["day"] - before["day"] > MAX_GAP_DAYS:
        return False
    step = after["close"] / before["close"]
    between = [each.ratio for each in splits if before["day"] < day_of(each.date) <= after["day"]]
    return bool(before["as_traded"] and after["as_traded"]) or any(
        1 / LARGEST_STEP < step * ratio < LARGEST_STEP for ratio in (1, *between)
    )


def _joined(earlier: Rows, later: Rows) -> Rows:
    """On a day that both have, the fuller bar wins, then one as traded, then the later file's."""
    rows = np.concatenate([earlier, later])
    order = np.lexsort([rows["as_traded"], ~np.isnan(rows["volume"]), ~np.isnan(rows["high"])])
    return last_of_each(rows.take(order), "day")


def _merit(rows: Rows, origins: list[Origin]) -> tuple[int, bool, bool, int, Origin]:
    """The freshest, then prices as traded: adjusted ones may reflect splits not yet known."""
    last = rows[-1]
    ample = len(rows) >= AMPLE_BARS
    return int(last["day"]), ample, bool(last["as_traded"]), len(rows), origins[last["origin"]]
