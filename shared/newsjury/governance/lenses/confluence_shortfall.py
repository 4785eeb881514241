"""Confluence shortfall: an extreme score needs a second lane that confirms it."""

from collections.abc import Mapping

from newsjury.events.card import Rating
from newsjury.governance.evidence import Evidence
from newsjury.governance.lenses.rule import Outcome

EXTREME = 0.5
CONFIRMS_FROM = 0.3
MIN_CONFIRMING_LANES = 2
PENALTY = 0.1
DOWNGRADES: Mapping[Rating, Rating] = {"strong_buy": "buy", "sell": "hold"}
"""`stand_aside` is not here: after a strong conflict this rule does not apply."""


def confluence_shortfall(score: float, rating: Rating, evidence: Evidence) -> Outcome | None:
    if abs(score) < EXTREME or rating not in DOWNGRADES:
        return None
    side = 1 if score > 0 else -1
    agreeing = [name for name, lane in evidence.lanes.items() if side * lane.score >= CONFIRMS_FROM]
    if len(agreeing) >= MIN_CONFIRMING_LANES:
        return None
    why = (
        f"a score as extreme as {score:+.2f} needs a second lane to confirm it, and no lane "
        f"but {' or '.join(agreeing)} reaches {side * CONFIRMS_FROM:+.1f}"
    )
    return Outcome("confluence_shortfall", why, DOWNGRADES[rating], PENALTY)
