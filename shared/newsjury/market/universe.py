"""How all loaded stocks of one market traded, for when no vendor's table or index says."""

import datetime as dt
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsjury.events.assessment import Citation
from newsjury.events.facts.prices import Bar, Split
from newsjury.market.bars import Rows, day_of
from newsjury.market.bars_splits import SUSPECT_JUMP
from newsjury.market.exchanges import BENCHMARKS, market_of
from newsjury.market.prices import Column, build_history
from newsjury.market.snapshots import SnapshotView

SESSIONS = 60
VOLUME_SESSIONS = 20
FEWEST_STOCKS = 5


@dataclass(frozen=True, eq=False)
class Universe:
    """A row per stock and a column per recent session; NaN where a stock has no bar."""

    rows: dict[str, int]
    days: NDArray[np.int64]
    returns: Column
    """Logarithmic."""
    volumes: Column
    total_returns: Column
    counts: Column
    """`total_returns` and `counts` are per session, over the stocks that have a return."""
    relative_volume: float | None
    """The median stock's volume in the last session, over its own recent mean."""
    citation: Citation

    def mover_rank(self, ticker: str, date: dt.date) -> int | None:
        """The place among that day's gainers if the stock rose, and among its losers if it fell."""
        found = self._session(self.returns, ticker, date)
        return _rank(found[0] * np.sign(found[1]), abs(found[1])) if found else None

    def volume_rank(self, ticker: str, date: dt.date) -> int | None:
        found = self._session(self.volumes, ticker, date)
        return _rank(*found) if found else None

    def others(self, ticker: str) -> tuple[NDArray[np.datetime64], Column]:
        """Dates and the mean return of all other stocks, where enough of them traded."""
        own = self.returns[self.rows[ticker]] if ticker in self.rows else np.nan
        counts = self.counts - ~np.isnan(own)
        enough = counts >= FEWEST_STOCKS - 1
        means = (self.total_returns - np.nan_to_num(own))[enough] / counts[enough]
        return self.days[enough].astype("datetime64[D]"), means

    def is_latest(self, date: dt.date) -> bool:
        return bool(self.days[-1] == day_of(date))

    def _session(self, table: Column, ticker: str, date: dt.date) -> tuple[Column, float] | None:
        at = np.flatnonzero(self.days == day_of(date))
        if not len(at) or ticker not in self.rows:
            return None
        return table[:, at[0]], float(table[self.rows[ticker], at[0]])


class _Tail(NamedTuple):
    days: NDArray[np.int64]
    returns: Column
    volumes: Column
    known_at: float


def universe(view: SnapshotView, ticker: str) -> Universe | None:
    """The ticker's market, if enough of its stocks are loaded. It is built once per session."""
    return view.cached(_universe, market_of(ticker))


def _universe(view: SnapshotView, market: str) -> Universe | None:
    tickers = view.cached(_stocks_by_market).get(market, [])
    if len(tickers) < FEWEST_STOCKS:
        return None
    tails = [_tail(view, ticker) for ticker in tickers]
    all_days = np.concatenate([tail.days for tail in tails])
    days = np.unique(all_days)[-SESSIONS:]
    if not len(days):
        return None
    recent = all_days >= days[0]
    row = np.repeat(np.arange(len(tails)), [len(tail.days) for tail in tails])
    cells = row[recent], np.searchsorted(days, all_days[recent])
    returns, volumes = np.full((2, len(tails), len(days)), np.nan)
    returns[cells] = np.concatenate([tail.returns for tail in tails])[recent]
    volumes[cells] = np.concatenate([tail.volumes for tail in tails])[recent]
    known_at = dt.datetime.fromtimestamp(max(tail.known_at for tail in tails), dt.UTC)
    return Universe(
        rows={ticker: at for at, ticker in enumerate(tickers)},
        days=days,
        returns=returns,
        volumes=volumes,
        total_returns=np.nansum(returns, axis=0),
        counts=np.sum(~np.isnan(returns), axis=0, dtype=float),
        relative_volume=_relative_volume(volumes),
        citation=Citation(
            kind=Bar.kind,
            subject=f"{len(tickers)} loaded stocks",
            source="computed",
            known_at=known_at,
        ),
    )


def _stocks_by_market(view: SnapshotView) -> dict[str, list[str]]:
    markets: dict[str, list[str]] = {}
    for ticker in view.subjects(Bar):
        if ticker not in BENCHMARKS and not ticker.startswith("^"):
            markets.setdefault(market_of(ticker), []).append(ticker)
    return markets


def _tail(view: SnapshotView, ticker: str) -> _Tail:
    rows = view.bars(ticker).rows[-SESSIONS - 1 :]
    days, volumes, known_at = rows["day"], rows["volume"], rows["known_at"][-1]
    returns = np.log(rows["close"][1:] / rows["close"][:-1])
    # Most tails have one source and no split, and need no full history.
    plain = _is_plain(rows, returns) and not _splits_after(view, ticker, days[0])
    if not plain and (history := build_history(view, ticker)):
        days, volumes = history.dates[-SESSIONS - 1 :].astype(int), history.volume[-SESSIONS - 1 :]
        returns = np.diff(np.log(history.close[-SESSIONS - 1 :]))
    return _Tail(days[1:], returns, volumes[1:].copy(), float(known_at))


def _is_plain(rows: Rows, returns: Column) -> bool:
    days, origins = rows["day"], rows["origin"]
    in_order = (days[1:] > days[:-1]) & (origins[1:] == origins[0])
    return bool((in_order & (np.abs(returns) < math.log(SUSPECT_JUMP))).all())


def _splits_after(view: SnapshotView, ticker: str, day: int) -> bool:
    return any(day_of(split.date) > day for split in view.history(Split, ticker))


def _relative_volume(volumes: Column) -> float | None:
    before = volumes[:, -VOLUME_SESSIONS - 1 : -1]
    total, count = np.nansum(before, axis=1), np.sum(~np.isnan(before), axis=1)
    known = (total > 0) & (volumes[:, -1] > 0)
    if known.sum() < FEWEST_STOCKS:
        return None
    return float(np.median(volumes[known, -1] * count[known] / total[known]))


def _rank(all_values: Column, own: float) -> int | None:
    if np.sum(~np.isnan(all_values)) < FEWEST_STOCKS or not own > 0:
        return None
    return 1 + int(np.sum(all_values > own))
