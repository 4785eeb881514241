"""The macro regime, from whichever of FRED's series are loaded and already released."""

import datetime as dt
from bisect import bisect_right
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from newsjury.events.assessment import Citation
from newsjury.events.facts.context import MacroValue
from newsjury.market.snapshots.table import SnapshotView, view_cached
from newsjury.numbers import clamp

STALE_DAYS, EXPIRED_DAYS = 45, 180
"""A series is stale, and then unused, this many days after its latest release."""
MIN_REGIME_SCORE = 0.2

Series = Sequence[MacroValue]


class Gauge(NamedTuple):
    name: str
    series: tuple[str, ...]
    """FRED series ids. The first that gives a value is used."""
    measure: Callable[[Series], float | None]
    unit: str | None
    good: float
    bad: float
    """The values that score +1 and -1 for stocks."""
    text: str


class GaugeValue(NamedTuple):
    gauge: Gauge
    value: float
    citation: Citation

    @property
    def score(self) -> float:
        return clamp(2 * (self.value - self.gauge.bad) / (self.gauge.good - self.gauge.bad) - 1)


class Regime(NamedTuple):
    values: tuple[GaugeValue, ...]
    score: float

    @property
    def name(self) -> str:
        if abs(self.score) < MIN_REGIME_SCORE:
            return "neutral"
        return "risk-on" if self.score > 0 else "risk-off"

    @property
    def evidence(self) -> str:
        return ", ".join(each.gauge.text.format(each.value) for each in self.values)


def _latest(rows: Series) -> float:
    return rows[-1].value


def _before(rows: Series, days: int) -> float | None:
    """The value of about that many days before the latest; None across a gap in the series."""
    wanted = rows[-1].date - dt.timedelta(days)
    at = bisect_right(rows, wanted, key=lambda row: row.date)
    return rows[at - 1].value if at and (wanted - rows[at - 1].date).days < 15 else None


def _half_year_change(rows: Series) -> float | None:
    earlier = _before(rows, 180)
    return None if earlier is None else rows[-1].value - earlier


def _yearly_growth(rows: Series) -> float | None:
    earlier = _before(rows, 365)
    return 100 * (rows[-1].value / earlier - 1) if earlier else None


def _sahm(rows: Series) -> float | None:
    """The three-month mean less its low of the year before. From 0.5, recessions have begun."""
    values = [row.value for row in rows[-15:]]
    means = [fmean(values[at : at + 3]) for at in range(len(values) - 2)]
    return means[-1] - min(means[:-1]) if len(values) == 15 else None


# fmt: off
GAUGES = (
    Gauge("vix", ("VIXCLS",), _latest, None, 12, 28, "VIX {:.1f}"),
    Gauge("yield_curve", ("T10Y2Y",), _latest, "pp", 1, -1, "yield curve {:+.2f} points"),
    Gauge("rate_trend", ("FEDFUNDS", "DFF", "DGS2", "DGS10"), _half_year_change, "pp", -1, 1,
          "rates {:+.2f} points in six months"),
    Gauge("inflation", ("CPIAUCSL", "PCEPI"), _yearly_growth, "%", 1.5, 4.5, "inflation {:.1f}%"),
    Gauge("sahm_rule", ("UNRATE",), _sahm, "pp", 0, 0.5,
          "unemployment {:+.2f} points against its low"),
)
# fmt: on


@view_cached
def regime(view: SnapshotView) -> Regime | None:
    values = tuple(filter(None, (_value_of(view, gauge) for gauge in GAUGES)))
    return Regime(values, clamp(fmean(each.score for each in values))) if values else None


def _value_of(view: SnapshotView, gauge: Gauge) -> GaugeValue | None:
    for series in gauge.series:
        if rows := view.rows(MacroValue, series):
            age = (view.today - rows[-1].known_at.date()).days
            if age <= EXPIRED_DAYS and (value := gauge.measure(rows)) is not None:
                citation = rows[-1].cite(stale=age > STALE_DAYS)
                return GaugeValue(gauge, round(value, 2) + 0.0, citation)
    return None
