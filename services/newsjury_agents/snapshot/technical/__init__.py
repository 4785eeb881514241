"""`technical`: what the chart says."""

from newsjury.agent import assess_subjects
from newsjury.events.assessment import Assessment
from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.market.snapshots import SnapshotView
from newsjury_agents.snapshot.priced import Priced, against_market, priced
from newsjury_agents.snapshot.technical import activity, levels, trend

WEIGHTS = {"trend": 0.35, "momentum": 0.30, "strength": 0.20, "rsi": 0.15}
HEAVY_VOLUME_NUDGE = 0.1


def analyze(item: Item, snapshots: SnapshotView) -> AgentResult:
    return assess_subjects("technical", item, lambda ticker: snapshots.cached(assess, ticker))


def assess(view: SnapshotView, ticker: str) -> Assessment | str:
    found = priced(view, ticker)
    if isinstance(found, str):
        return found
    bars, _, sheet = found
    prices = levels.price_levels(sheet, bars)
    _note_the_basis(found)
    noise = trend.daily_noise(bars)
    readings = {
        "trend": trend.averages(sheet, bars, noise),
        "momentum": trend.momentum(sheet, bars, noise),
        "strength": trend.strength(sheet, against_market(view, bars), noise),
        "rsi": trend.relative_strength_index(sheet, bars),
    }
    parts = {name: score for name, score in readings.items() if score is not None}
    weight = sum(WEIGHTS[name] for name in parts)
    score = sum(WEIGHTS[name] * part for name, part in parts.items()) / weight
    strength = sum(WEIGHTS[name] * abs(part) for name, part in parts.items()) / weight
    agreement = abs(score) / strength if strength > 1e-9 else 0
    score += HEAVY_VOLUME_NUDGE * activity.volume_and_ranks(view, sheet, bars)
    activity.liquidity(view, sheet)
    return found.assessment(score, 0.5 + 0.3 * agreement, prices=prices)


def _note_the_basis(found: Priced) -> None:
    bars, _, sheet = found
    if "other_price_series_ignored" in bars.flags:
        sheet.note("series_used", bars.describe())
    if bars.suspected_split:
        sheet.note("suspected_split_date", bars.suspected_split.isoformat())
        sheet.say(
            "The price jump on {suspected_split_date} looks like a split, though none is on "
            "record, and is left out of every return.",
            "risk",
            -0.3,
        )
