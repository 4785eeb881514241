"""What a stock returned, over its market, in the sessions after a call."""

import datetime as dt
from dataclasses import dataclass

import numpy as np

from newsjury.market.prices import PriceHistory, benchmark, price_history
from newsjury.market.snapshots.table import SnapshotView
from newsjury.numbers import settle

CALL_SESSIONS = 20
MAX_GAP = np.timedelta64(14, "D")
"""A longer gap between bars is no holiday but missing data, which may yet be loaded."""
BENCHMARK_WAIT_SESSIONS = 5
"""For how many sessions a benchmark's missing bar is awaited before the call does without it."""


@dataclass(frozen=True, slots=True)
class Outcome:
    closed: dt.date
    """The session whose close settled the call."""
    excess: float
    """The price's return less the benchmark's, as a fraction. Dividends count in neither."""
    benchmarked: bool


def is_hit(score: float, excess: float) -> bool:
    return score * excess > 0


def first_bar(prices: PriceHistory, session: dt.date) -> int | None:
    """The index of the first bar with volume from `session` on: a halted stock has no open."""
    start = np.datetime64(session)
    for at in range(int(prices.dates.searchsorted(start)), len(prices)):
        if prices.dates[at] - start > MAX_GAP:
            break
        if prices.volume[at] != 0:
            return at
    return None


def outcome(
    view: SnapshotView, ticker: str, session: dt.date, sessions: int = CALL_SESSIONS
) -> Outcome | None:
    """The excess return over `sessions` sessions from the open of `session`. None until known."""
    prices = price_history(view, ticker)
    first = first_bar(prices, session) if prices else None
    if not prices or first is None or first + sessions > len(prices):
        return None
    index = benchmark(view, ticker)
    index = index if index and index.ticker != ticker else None
    # Without opens, the first price that one could have traded at is that session's close.
    from_close = any("closes_only" in each.flags for each in (prices, index) if each)
    last = first + sessions - 1 + from_close
    if last >= len(prices) or (np.diff(prices.dates[first : last + 1]) > MAX_GAP).any():
        return None
    own = _return(prices, first, last, from_close)
    if index and index.dates[-1] < prices.dates[last]:
        given_up = last + BENCHMARK_WAIT_SESSIONS
        return (
            Outcome(prices.date(given_up), settle(own), False) if given_up < len(prices) else None
        )
    market = index and _return_between(index, prices.date(first), prices.date(last), from_close)
    return Outcome(prices.date(last), settle(own - (market or 0)), market is not None)


def _return_between(
    index: PriceHistory, start: dt.date, end: dt.date, from_close: bool
) -> float | None:
    first = first_bar(index, start)
    last = int(index.dates.searchsorted(np.datetime64(end), side="right")) - 1
    if first is None or last < first or index.date(0) > start:
        return None
    return _return(index, first, last, from_close)


def _return(prices: PriceHistory, first: int, last: int, from_close: bool) -> float:
    return float(prices.close[last] / (prices.close if from_close else prices.open)[first] - 1)
