"""Fundamental veto: a good chart is no reason to trade a failing business."""

from newsjury.events.card import Rating
from newsjury.governance.evidence import Evidence
from newsjury.governance.lenses.rule import Outcome

VETO_BELOW = -0.5


def fundamental_veto(score: float, rating: Rating, evidence: Evidence) -> Outcome | None:
    fundamental = evidence.lanes.get("fundamental")
    if fundamental is None or fundamental.score >= VETO_BELOW:
        return None
    why = f"fundamental at {fundamental.score:+.2f} is below {VETO_BELOW}"
    return Outcome("fundamental_veto", why, "sell" if rating == "sell" else "stand_aside")
