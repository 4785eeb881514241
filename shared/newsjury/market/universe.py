"""How all loaded stocks of one market traded, for when no vendor's ranking or index is loaded."""

import datetime as dt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsjury.events.assessment import Citation
from newsjury.events.facts.prices import Bar
from newsjury.market.bars.sessions import MIN_STOCKS, Session
from newsjury.market.exchanges.table import is_index, market_of
from newsjury.market.prices import Column, PriceHistory
from newsjury.market.snapshots.table import SnapshotView

RECENT_DAYS = 100
"""Calendar days of market returns to read: enough for 60 sessions."""
ROUNDING = 1e-6
"""A relative tolerance: sessions hold float32, and a stock must not rank below its own copy."""


class Standing(NamedTuple):
    """A stock among the loaded stocks of its market, on one day."""

    stocks: int
    mover_rank: int | None
    """Among the gainers if it rose, and among the losers if it fell."""
    volume_rank: int | None
    market_relative_volume: float | None
    citation: Citation


class MarketReturns(NamedTuple):
    dates: NDArray[np.datetime64]
    returns: Column
    """Each day's mean log return."""
    citation: Citation


class _Totals(NamedTuple):
    dates: NDArray[np.datetime64]
    returns: Column
    counts: Column
    citation: Citation


def standing(view: SnapshotView, bars: PriceHistory, at: int = -1) -> Standing | None:
    """On the day of the bar `at`, which is not the first. None if too few stocks are loaded."""
    session = view.session(market_of(bars.ticker), bars.date(at))
    if len(session.returns) < MIN_STOCKS or is_index(bars.ticker):
        return None
    move = float(np.log(bars.close[at] / bars.close[at - 1]))
    has_volumes = len(session.volumes) >= MIN_STOCKS
    return Standing(
        stocks=len(session.returns),
        mover_rank=_rank(session.returns, move),
        volume_rank=_rank(session.volumes, float(bars.volume[at])) if has_volumes else None,
        market_relative_volume=session.relative_volume,
        citation=_cite(session),
    )


def other_stocks(view: SnapshotView, bars: PriceHistory) -> MarketReturns | None:
    """The mean return of the market's other stocks, on the recent days when enough traded."""
    totals = view.cached(_totals, market_of(bars.ticker), bars.date())
    if totals is None:
        return None
    own = np.full(len(totals.dates), np.nan)
    if not is_index(bars.ticker):
        at = np.searchsorted(bars.dates, totals.dates)
        traded = (at > 0) & (bars.dates[at] == totals.dates)
        own[traded] = np.log(bars.close[at[traded]] / bars.close[at[traded] - 1])
    means = (totals.returns - np.nan_to_num(own)) / (totals.counts - ~np.isnan(own))
    return MarketReturns(totals.dates, means, totals.citation)


def _totals(view: SnapshotView, market: str, last: dt.date) -> _Totals | None:
    dates = (last - dt.timedelta(days=back) for back in reversed(range(RECENT_DAYS)))
    sessions = {
        date: session
        for date in dates
        if len((session := view.session(market, date)).returns) >= MIN_STOCKS
    }
    if not sessions:
        return None
    return _Totals(
        dates=np.array(list(sessions), dtype="datetime64[D]"),
        returns=np.array([each.total_return for each in sessions.values()]),
        counts=np.array([len(each.returns) for each in sessions.values()], dtype=float),
        citation=_cite(max(sessions.values(), key=lambda each: each.known_at)),
    )


def _rank(ascending: NDArray[np.float32], own: float) -> int | None:
    """From the top for a positive value, and from the bottom for a negative one."""
    beyond = np.float32(own * (1 + ROUNDING))
    if own > 0:
        return 1 + len(ascending) - int(np.searchsorted(ascending, beyond, "right"))
    return 1 + int(np.searchsorted(ascending, beyond, "left")) if own < 0 else None


def _cite(session: Session) -> Citation:
    return Citation(
        kind=Bar.kind,
        subject=f"{len(session.returns)} loaded stocks",
        source="computed",
        known_at=dt.datetime.fromtimestamp(session.known_at, dt.UTC),
    )
