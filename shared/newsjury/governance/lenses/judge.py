"""Scores both lenses and applies their rules, in order."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from newsjury.events.base import Lane
from newsjury.events.card import Rating
from newsjury.governance.evidence import Evidence
from newsjury.governance.lanes import Lanes
from newsjury.governance.lenses import scoring
from newsjury.governance.lenses.confluence_shortfall import confluence_shortfall
from newsjury.governance.lenses.degraded import degraded
from newsjury.governance.lenses.fresh_news_guard import fresh_news_guard
from newsjury.governance.lenses.fundamental_veto import fundamental_veto
from newsjury.governance.lenses.microstructure import defer_execution, microstructure_suppressed
from newsjury.governance.lenses.ruling import Rule, Ruling
from newsjury.governance.lenses.strong_conflict import strong_conflict
from newsjury.numbers import settle

INVESTMENT_RULES: tuple[Rule, ...] = (strong_conflict, confluence_shortfall, defer_execution)
MOMENTUM_RULES: tuple[Rule, ...] = (
    strong_conflict,
    confluence_shortfall,
    fundamental_veto,
    fresh_news_guard,
    degraded,
    microstructure_suppressed,
)
DERIVED_FLAG = "volume_flow_derived_from_technical"


class Judged(NamedTuple):
    """A lens without its notes."""

    score: float
    rating: Rating
    confidence: float
    contributions: dict[Lane, float]
    rulings: tuple[Ruling, ...]
    reasoning: str

    def shown(self) -> dict[str, Any]:
        """The fields that both lenses have on a card."""
        return {
            "score": self.score,
            "composite_1_10": scoring.composite_of(self.score),
            "rating": self.rating,
            "confidence": self.confidence,
            "contributions": self.contributions,
            "reasoning": self.reasoning,
        }


class Lenses(NamedTuple):
    investment: Judged
    momentum: Judged

    @property
    def flags(self) -> set[str]:
        return {ruling.flag for lens in self for ruling in lens.rulings}


def judge(evidence: Evidence) -> Lenses:
    """Needs lanes that `can_be_rated`."""
    lanes = evidence.lanes
    momentum_rules = MOMENTUM_RULES
    if derived := scoring.derived_volume_flow(lanes):
        lanes = {**lanes, "volume_flow": derived}
        momentum_rules = (_note_the_derived_lane, *MOMENTUM_RULES)
    return Lenses(
        _judge(lanes, scoring.INVESTMENT_WEIGHTS, INVESTMENT_RULES, evidence),
        _judge(lanes, scoring.MOMENTUM_WEIGHTS, momentum_rules, evidence),
    )


def _judge(
    lanes: Lanes, weights: Mapping[Lane, float], rules: Sequence[Rule], evidence: Evidence
) -> Judged:
    score, confidence, contributions = scoring.weigh(lanes, weights)
    rating = scoring.rating_of(score)
    lines = [f"A weighted score of {score:+.3f} rates {rating}."]
    if (main_lane := max(weights, key=weights.__getitem__)) not in lanes:
        lines.append(f"It lacks its main lane, {main_lane}.")
    rulings = []
    for rule in rules:
        if ruling := rule(score, rating, evidence):
            rulings.append(ruling)
            lines.append(_line(ruling, rating))
            rating, confidence = ruling.rating, max(0.0, confidence - ruling.penalty)
    reasoning = "\n".join(lines)
    return Judged(score, rating, settle(confidence), contributions, tuple(rulings), reasoning)


def _line(ruling: Ruling, before: Rating) -> str:
    effect = f"{before} stays" if ruling.rating == before else f"{before} becomes {ruling.rating}"
    penalty = f", confidence -{ruling.penalty}" if ruling.penalty else ""
    return f"{ruling.flag}: {ruling.why}; {effect}{penalty}."


def _note_the_derived_lane(score: float, rating: Rating, evidence: Evidence) -> Ruling:
    why = f"with no reading of volume, {scoring.DERIVED_VOLUME_FLOW} x technical stands in"
    return Ruling(DERIVED_FLAG, why, rating)
