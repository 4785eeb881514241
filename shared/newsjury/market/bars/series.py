"""Joins the files that continue one series of prices, and keeps other price bases apart."""

from collections.abc import Sequence

import numpy as np

from newsjury.events.facts.prices import Split
from newsjury.market.bars.columns import KnownBars, Origin, Rows, day_of, last_of_each

MAX_MEDIAN_DIFFERENCE = 0.002
"""How far two vendors' closes on one price basis may differ at the median, as a log ratio."""
MAX_DAY_DIFFERENCE = 0.10
"""How far those closes may differ on any one day. It allows for a bar saved before the close."""
MAX_GAP_DAYS = 31
MAX_STEP = 1.4
"""The largest ratio of one file's last close to the next one's first. A 3-for-2 split is 1.5."""
ENOUGH_BARS = 60


def distinct_series(bars: KnownBars, splits: Sequence[Split]) -> list[Rows]:
    """One series per price basis, each in date order, with the one to use first."""
    if not bars.has_several_origins():
        return [last_of_each(bars.rows, "day")]
    numbers = np.unique(bars.rows["origin"])
    runs = [last_of_each(bars.rows[bars.rows["origin"] == number], "day") for number in numbers]
    runs.sort(key=lambda run: (run["day"][0], bars.origins[run["origin"][0]]))
    series: list[Rows] = []
    for run in runs:
        match = next((at for at, rows in enumerate(series) if _continues(rows, run, splits)), None)
        if match is None:
            series.append(run)
        else:
            series[match] = _joined(series[match], run)
    return sorted(series, key=lambda rows: _preference(rows, bars.origins), reverse=True)


def _continues(earlier: Rows, later: Rows, splits: Sequence[Split]) -> bool:
    _, ours, theirs = np.intersect1d(earlier["day"], later["day"], return_indices=True)
    if len(ours):
        difference = np.abs(np.log(earlier["close"][ours] / later["close"][theirs]))
        median, worst = np.median(difference), difference.max()
        return bool(median <= MAX_MEDIAN_DIFFERENCE and worst <= MAX_DAY_DIFFERENCE)
    before, after = earlier[earlier["day"] < later["day"][0]][-1], later[0]
    if after["day"] - before["day"] > MAX_GAP_DAYS:
        return False
    step = after["close"] / before["close"]
    between = [each.ratio for each in splits if before["day"] < day_of(each.date) <= after["day"]]
    return bool(before["as_traded"] and after["as_traded"]) or any(
        1 / MAX_STEP < step * ratio < MAX_STEP for ratio in (1, *between)
    )


def _joined(earlier: Rows, later: Rows) -> Rows:
    """On a day that both have, the fuller bar wins, then one as traded, then the later file's."""
    rows = np.concatenate([earlier, later])
    order = np.lexsort([rows["as_traded"], ~np.isnan(rows["volume"]), ~np.isnan(rows["high"])])
    return last_of_each(rows.take(order), "day")


def _preference(rows: Rows, origins: list[Origin]) -> tuple[int, bool, bool, int, Origin]:
    """Prefers the freshest series, then one as traded: adjusted prices may leak later splits."""
    last = rows[-1]
    enough = len(rows) >= ENOUGH_BARS
    return int(last["day"]), enough, bool(last["as_traded"]), len(rows), origins[last["origin"]]
