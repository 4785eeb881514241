"""Degraded: no buying while an agent that could have objected has not been heard."""

from newsjury.events.card import Rating
from newsjury.governance.evidence import Evidence
from newsjury.governance.lenses.ruling import BUYS, Ruling

OBJECTORS = ("fundamental", "risk", "signalscope")


def degraded(score: float, rating: Rating, evidence: Evidence) -> Ruling | None:
    why = unheard_objection(evidence) if rating in BUYS else None
    return Ruling("degraded", why, "stand_aside") if why else None


def unheard_objection(evidence: Evidence) -> str | None:
    lost = [agent for agent in evidence.lost_agents if agent in OBJECTORS]
    if not lost:
        return None
    return f"{' and '.join(lost)} failed or timed out, so an objection may have gone unheard"
