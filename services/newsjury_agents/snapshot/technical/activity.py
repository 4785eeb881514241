"""How much the stock trades, and where it ranks. A vendor's table wins over a computed rank."""

from typing import NamedTuple

import numpy as np

from newsjury.events.assessment import Cell
from newsjury.events.facts.prices import FreeFloat, MostTraded, Mover
from newsjury.market.bars.moves import relative_volumes
from newsjury.market.prices import PriceHistory
from newsjury.market.snapshots.table import SnapshotView
from newsjury.market.universe import standing
from newsjury_agents.assessment_builder import AssessmentBuilder, rounded
from newsjury_agents.snapshot.bar_inputs import MONTH

ANOMALY = 2.0
MAX_ANOMALIES = 5
FLOAT_GRADES = ((0.40, "A"), (0.25, "B"), (0.10, "C"), (0.0, "D"))
TOP_PLACES = 10


class _Rank(NamedTuple):
    rank: int
    among: int | None
    """How many loaded stocks it was computed from; None for a vendor's rank."""


def volume_and_ranks(view: SnapshotView, draft: AssessmentBuilder, bars: PriceHistory) -> float:
    """Returns the last session's direction, as 1 or -1, if its volume was an anomaly; else 0."""
    ratios = relative_volumes(bars.volume[-2 * MONTH :])[-MONTH:]
    market = standing(view, bars)
    if market:
        draft.cite(market.citation)
        draft.note("loaded_stocks", market.stocks)
    if not np.isnan(ratio := float(ratios[-1])):
        draft.note("relative_volume", ratio, "x", 2)
        if market and market.market_relative_volume:
            draft.note("volume_vs_market", ratio / market.market_relative_volume, "x", 2)
    if place := _mover_rank(view, draft, bars, -1):
        draft.note("mover_rank", place.rank)
        draft.note("mover_side", _side(bars, -1))
    draft.note("most_traded_rank", market.volume_rank if market else None)
    _vendors_tables(view, draft, bars)
    heavy = (np.flatnonzero(ratios.round(6) > ANOMALY) - len(ratios)).tolist()[-MAX_ANOMALIES:]
    if heavy:
        _anomalies(view, draft, bars, {at: float(ratios[at]) for at in heavy})
    return float(np.sign(bars.close[-1] - bars.close[-2])) if -1 in heavy else 0.0


def liquidity(view: SnapshotView, draft: AssessmentBuilder) -> None:
    for row in view.rows(FreeFloat, draft.ticker):
        grade = next(grade for floor, grade in FLOAT_GRADES if round(row.fraction, 6) >= floor)
        draft.note("free_float_pct", 100 * row.fraction, "%")
        draft.note("liquidity_grade", grade)
        draft.cite(row.cite())
        if grade == FLOAT_GRADES[-1][1]:
            text = "Only {free_float_pct}% of the shares float, so small orders can move the price."
            draft.say(text, "risk", -0.3)


def _anomalies(
    view: SnapshotView, draft: AssessmentBuilder, bars: PriceHistory, ratios: dict[int, float]
) -> None:
    changes = {at: float(100 * (bars.close[at] / bars.close[at - 1] - 1)) for at in ratios}
    places = {at: _mover_rank(view, draft, bars, at) for at in ratios}
    rows: dict[int, dict[str, Cell]] = {
        at: {
            "date": bars.date(at).isoformat(),
            "relative_volume": rounded(ratio),
            "return_pct": rounded(changes[at]),
            "mover_rank": place.rank if (place := places[at]) else None,
        }
        for at, ratio in ratios.items()
    }
    draft.flag("volume_anomaly")
    draft.table("volume_anomalies", list(rows.values()))
    at = max(ratios, key=lambda at: ratios[at] * _recency(at))
    for name, unit in (("date", None), ("relative_volume", "x"), ("return_pct", "%")):
        draft.note(f"anomaly_{name}", rows[at][name], unit)
    text = (
        "On {anomaly_date} the stock moved {anomaly_return_pct:+}% "
        "on {anomaly_relative_volume} times its usual volume"
    )
    if place := places[at]:
        draft.note("anomaly_mover_rank", place.rank)
        draft.note("anomaly_loaded_stocks", place.among)
        field = "{anomaly_loaded_stocks} loaded stocks" if place.among else "the market"
        if place.rank <= TOP_PLACES:
            text += f", number {{anomaly_mover_rank}} among the {_side(bars, at)} of {field}"
    draft.say(f"{text}.", "flow", float(np.tanh(changes[at] / 5)) * 0.8 * _recency(at))


def _recency(at: int) -> float:
    return 1 + (at + 1) / (1.5 * MONTH)


def _side(bars: PriceHistory, at: int) -> str:
    return "gainers" if bars.close[at] > bars.close[at - 1] else "losers"


def _mover_rank(
    view: SnapshotView, draft: AssessmentBuilder, bars: PriceHistory, at: int
) -> _Rank | None:
    for row in view.rows(Mover, bars.ticker):
        if (row.date, row.days) == (bars.date(at), 1):
            draft.cite(row.cite())
            return _Rank(row.rank, None)
    market = standing(view, bars, at)
    return _Rank(market.mover_rank, market.stocks) if market and market.mover_rank else None


def _vendors_tables(view: SnapshotView, draft: AssessmentBuilder, bars: PriceHistory) -> None:
    for traded in view.rows(MostTraded, bars.ticker):
        if traded.date == bars.date():
            draft.cite(traded.cite())
            draft.note("most_traded_rank", traded.rank)
    rows = [row for row in view.rows(Mover, bars.ticker) if row.date == bars.date()]
    draft.cite(*(row.cite() for row in rows))
    columns = {"days", "side", "rank", "change_pct"}
    draft.table("movers", [row.model_dump(include=columns) for row in rows])
