"""A ticker's prices as an agent should see them: one series, adjusted for splits once."""

import datetime as dt
from dataclasses import dataclass
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from newsjury.events.assessment import Citation
from newsjury.events.facts.prices import Bar
from newsjury.market.bars.columns import Rows, date_of
from newsjury.market.bars.series import distinct_series
from newsjury.market.bars.splits import split_steps
from newsjury.market.corporate_actions import splits
from newsjury.market.exchanges.table import exchange_of
from newsjury.market.snapshots.table import SnapshotView

Column = NDArray[np.float64]
Scalar = TypeVar("Scalar", bound=np.generic)

YEAR = 252
"""Trading sessions in a year."""


@dataclass(frozen=True, slots=True, eq=False)
class PriceHistory:
    """Read-only columns, oldest first, on the basis of the last close.

    A missing open, high or low is filled from the close. A missing volume is NaN.
    """

    ticker: str
    dates: NDArray[np.datetime64]
    open: Column
    high: Column
    low: Column
    close: Column
    volume: Column
    known_at: dt.datetime
    source: str
    """`known_at` and `source` are the last bar's."""
    as_traded: bool
    """The last close is certainly the price of its day, and not adjusted for a later split."""
    flags: tuple[str, ...]
    suspected_split: dt.date | None
    """The latest jump of the past year that was taken for a split, though none is known."""

    def __len__(self) -> int:
        return len(self.dates)

    def date(self, at: int = -1) -> dt.date:
        return cast("dt.date", self.dates.item(at))

    @property
    def nbytes(self) -> int:
        return 6 * self.close.nbytes

    def caveats(self) -> list[str]:
        """What a user must know about the basis of these prices."""
        # Two files may have one name, so the message also describes the series.
        basis = "as traded" if self.as_traded else "possibly adjusted"
        sentences = {
            "other_price_series_ignored": "Its bars are on more than one price basis; only "
            f"{self.source} is used ({basis}, from {self.date(0)}, last close {self.close[-1]:g}).",
            "suspected_split": f"The jump on {self.suspected_split} looks like a split, though "
            "none is on record, and is left out of every return.",
            "split_after_last_bar": "A split took effect after the last bar, so prices are still "
            "per old share.",
        }
        return [sentences[flag] for flag in self.flags if flag in sentences]

    def cite(self, *, stale: bool = False) -> Citation:
        return Citation(
            kind=Bar.kind,
            subject=self.ticker,
            source=self.source,
            known_at=self.known_at,
            stale=stale,
        )


def price_history(view: SnapshotView, ticker: str) -> PriceHistory | None:
    return view.cached(_history, ticker)


def benchmark(view: SnapshotView, ticker: str) -> PriceHistory | None:
    """The freshest loaded index or index fund of the ticker's market."""
    loaded = [price_history(view, name) for name in exchange_of(ticker).benchmarks]
    return max(filter(None, loaded), key=PriceHistory.date, default=None)


def _history(view: SnapshotView, ticker: str) -> PriceHistory | None:
    bars = view.bars(ticker)
    if not len(bars.rows):
        return None
    known_splits = splits(view, ticker)
    rows, *others = distinct_series(bars, known_splits)
    steps, suspected = split_steps(rows, known_splits)
    suspected = [at for at in suspected if at >= len(rows) - YEAR]
    last = rows[-1]
    flags = {
        "other_price_series_ignored": others,
        "suspected_split": suspected,
        "split_after_last_bar": any(
            date_of(last["day"]) < split.date <= view.today for split in known_splits
        ),
        "closes_only": np.isnan(last["high"]) and last["volume"] != 0,
    }
    return PriceHistory(
        ticker,
        _frozen(rows["day"].astype("datetime64[D]")),
        *_adjusted(rows, steps),
        known_at=dt.datetime.fromtimestamp(last["known_at"], dt.UTC),
        source=bars.origins[last["origin"]].source,
        as_traded=bool(last["as_traded"]),
        flags=tuple(flag for flag, raised in flags.items() if raised),
        suspected_split=date_of(rows["day"][suspected[-1]]) if suspected else None,
    )


def _adjusted(rows: Rows, steps: Column) -> tuple[Column, Column, Column, Column, Column]:
    later_splits = np.append(np.cumprod(steps[:0:-1])[::-1], 1.0)
    close = rows["close"]
    first = np.where(np.isnan(rows["open"]), close, rows["open"])
    high = np.fmax(rows["high"], np.maximum(first, close))
    low = np.fmin(rows["low"], np.minimum(first, close))
    volume = rows["volume"] * later_splits
    if not (volume > 0).any() and low.min() < high.max():
        volume[:] = np.nan  # Prices that move without any volume are an index's, not a halt.
    first, high, low, close = (_frozen(each / later_splits) for each in (first, high, low, close))
    return first, high, low, close, _frozen(volume)


def _frozen(column: NDArray[Scalar]) -> NDArray[Scalar]:
    column.flags.writeable = False
    return column
