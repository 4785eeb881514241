"""Degraded: no buying while an agent that could have objected has failed or timed out."""

from newsjury.events.card import Rating
from newsjury.events.roster import BUILT_IN
from newsjury.governance.evidence import Evidence
from newsjury.governance.lenses.rule import BUYS, Outcome

OBJECTORS = [name for name, row in BUILT_IN.items() if row.can_object]


def degraded(score: float, rating: Rating, evidence: Evidence) -> Outcome | None:
    why = missing_objectors(evidence) if rating in BUYS else None
    return Outcome("degraded", why, "stand_aside") if why else None


def missing_objectors(evidence: Evidence) -> str | None:
    lost = [agent for agent in evidence.lost_agents if agent in OBJECTORS]
    if not lost:
        return None
    return f"{' and '.join(lost)} failed or timed out, so an objection may have gone unheard"
