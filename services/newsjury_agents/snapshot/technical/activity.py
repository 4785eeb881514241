"""How much the stock trades, and where it ranks. A vendor's table wins over a computed rank."""

import datetime as dt

import numpy as np

from newsjury.events.assessment import Cell
from newsjury.events.facts.prices import FreeFloat, MostTraded, Mover
from newsjury.market.prices import Column, PriceHistory
from newsjury.market.snapshots import SnapshotView
from newsjury.market.universe import universe
from newsjury_agents.snapshot.priced import MONTH
from newsjury_agents.snapshot.worksheet import Worksheet, rounded

ANOMALY = 2.0
FEWEST_VOLUMES = 10
MAX_ANOMALIES = 5
FLOAT_GRADES = ((0.40, "A"), (0.25, "B"), (0.10, "C"), (0.0, "D"))
TOP_PLACES = 10


def volume_and_ranks(view: SnapshotView, sheet: Worksheet, bars: PriceHistory) -> float:
    """Returns the last session's direction, as 1 or -1, if its volume was an anomaly; else 0."""
    ratios = _relative_volumes(bars.volume)
    if not np.isnan(ratios[-1]):
        sheet.note("relative_volume", float(ratios[-1]), "x", 2)
        market = universe(view, bars.ticker)
        if market and market.relative_volume and market.is_latest(bars.date()):
            sheet.note("volume_vs_market", float(ratios[-1]) / market.relative_volume, "x", 2)
            sheet.cite(market.citation)
    if rank := _mover_rank(view, sheet, bars.ticker, bars.date()):
        sheet.note("mover_rank", rank)
        sheet.note("mover_side", _side(bars, -1))
    sheet.note("most_traded_rank", _volume_rank(view, sheet, bars.ticker, bars.date()))
    _longer_moves(view, sheet, bars)
    heavy = (np.flatnonzero(ratios.round(6) > ANOMALY) - len(ratios)).tolist()[-MAX_ANOMALIES:]
    if heavy:
        _anomalies(view, sheet, bars, {at: float(ratios[at]) for at in heavy})
    return float(np.sign(bars.close[-1] - bars.close[-2])) if -1 in heavy else 0.0


def liquidity(view: SnapshotView, sheet: Worksheet) -> None:
    for row in view.rows(FreeFloat, sheet.ticker):
        grade = next(grade for least, grade in FLOAT_GRADES if round(row.fraction, 6) >= least)
        sheet.note("free_float_pct", 100 * row.fraction, "%")
        sheet.note("liquidity_grade", grade)
        sheet.cite(row.cite())
        if grade == FLOAT_GRADES[-1][1]:
            text = "Only {free_float_pct}% of the shares float, so small orders can move the price."
            sheet.say(text, "risk", -0.3)


def _relative_volumes(volume: Column) -> Column:
    """For each of the last month's sessions, its volume over the mean of the month before it."""
    recent = np.concatenate([np.full(2 * MONTH, np.nan), volume[-2 * MONTH :]])[-2 * MONTH :]
    before = np.lib.stride_tricks.sliding_window_view(recent[:-1], MONTH)
    total, count = np.nansum(before, axis=1), np.sum(~np.isnan(before), axis=1)
    known = (total > 0) & (count >= FEWEST_VOLUMES)
    return np.divide(recent[MONTH:] * count, total, out=np.full(MONTH, np.nan), where=known)


def _anomalies(
    view: SnapshotView, sheet: Worksheet, bars: PriceHistory, ratios: dict[int, float]
) -> None:
    changes = {at: float(100 * (bars.close[at] / bars.close[at - 1] - 1)) for at in ratios}
    rows: dict[int, dict[str, Cell]] = {
        at: {
            "date": bars.date(at).isoformat(),
            "relative_volume": rounded(ratio),
            "return_pct": rounded(changes[at]),
            "mover_rank": _mover_rank(view, sheet, bars.ticker, bars.date(at)),
        }
        for at, ratio in ratios.items()
    }
    sheet.flag("volume_anomaly")
    sheet.table("volume_anomalies", list(rows.values()))
    at = max(ratios, key=lambda at: ratios[at] * _recency(at))
    for name, unit in (("date", None), ("relative_volume", "x"), ("return_pct", "%")):
        sheet.note(f"anomaly_{name}", rows[at][name], unit)
    text = (
        "On {anomaly_date} the stock moved {anomaly_return_pct}% "
        "on {anomaly_relative_volume} times its usual volume"
    )
    rank = rows[at]["mover_rank"]
    sheet.note("anomaly_mover_rank", rank)
    if isinstance(rank, int) and rank <= TOP_PLACES:
        listed = _listed_mover(view, bars.ticker, bars.date(at))
        field = "the market" if listed else "the loaded stocks"
        text += f", number {{anomaly_mover_rank}} among the {_side(bars, at)} in {field}"
    sheet.say(f"{text}.", "flow", float(np.tanh(changes[at] / 5)) * 0.8 * _recency(at))


def _recency(at: int) -> float:
    return 1 + (at + 1) / (1.5 * MONTH)


def _side(bars: PriceHistory, at: int) -> str:
    return "gainers" if bars.close[at] > bars.close[at - 1] else "losers"


def _listed_mover(view: SnapshotView, ticker: str, date: dt.date) -> Mover | None:
    return next(
        (row for row in view.rows(Mover, ticker) if (row.date, row.days) == (date, 1)), None
    )


def _mover_rank(view: SnapshotView, sheet: Worksheet, ticker: str, date: dt.date) -> int | None:
    if row := _listed_mover(view, ticker, date):
        sheet.cite(row.cite())
        return row.rank
    if (market := universe(view, ticker)) and (rank := market.mover_rank(ticker, date)):
        sheet.cite(market.citation)
        return rank
    return None


def _volume_rank(view: SnapshotView, sheet: Worksheet, ticker: str, date: dt.date) -> int | None:
    for row in view.rows(MostTraded, ticker):
        if row.date == date:
            sheet.cite(row.cite())
            return row.rank
    if (market := universe(view, ticker)) and (rank := market.volume_rank(ticker, date)):
        sheet.cite(market.citation)
        return rank
    return None


def _longer_moves(view: SnapshotView, sheet: Worksheet, bars: PriceHistory) -> None:
    rows = [row for row in view.rows(Mover, bars.ticker) if row.date == bars.date()]
    sheet.cite(*(row.cite() for row in rows))
    columns = {"days", "side", "rank", "change_pct"}
    sheet.table("movers", [row.model_dump(include=columns) for row in rows])
