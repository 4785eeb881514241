"""Strong conflict: when two lanes are far apart, their mean describes neither."""

from newsjury.events.card import Rating
from newsjury.governance.evidence import Evidence
from newsjury.governance.lenses.rule import Outcome

STRONG = 0.5
PENALTY = 0.2


def strong_conflict(score: float, rating: Rating, evidence: Evidence) -> Outcome | None:
    """Looks at every lane, also one that has no weight in this lens."""
    scores = {name: lane.score for name, lane in evidence.lanes.items()}
    bull = max(scores, key=scores.__getitem__)
    bear = min(scores, key=scores.__getitem__)
    if scores[bull] < STRONG or scores[bear] > -STRONG:
        return None
    why = (
        f"{bull} at {scores[bull]:+.2f} and {bear} at {scores[bear]:+.2f} "
        f"both reach {STRONG}, on opposite sides"
    )
    return Outcome("strong_conflict", why, "stand_aside", PENALTY)
