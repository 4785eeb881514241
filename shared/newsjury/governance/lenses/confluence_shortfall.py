"""Confluence shortfall: an extreme reading needs a second witness."""

from collections.abc import Mapping

from newsjury.events.card import Rating
from newsjury.governance.evidence import Evidence
from newsjury.governance.lenses.ruling import Ruling

EXTREME = 0.5
WITNESS_FROM = 0.3
WITNESSES_NEEDED = 2
PENALTY = 0.1
DOWNGRADES: Mapping[Rating, Rating] = {"strong_buy": "buy", "sell": "hold"}
"""`stand_aside` is not here: after a strong conflict this rule does not apply."""


def confluence_shortfall(score: float, rating: Rating, evidence: Evidence) -> Ruling | None:
    if abs(score) < EXTREME or rating not in DOWNGRADES:
        return None
    side = 1 if score > 0 else -1
    witnesses = [name for name, lane in evidence.lanes.items() if side * lane.score >= WITNESS_FROM]
    if len(witnesses) >= WITNESSES_NEEDED:
        return None
    why = (
        f"a score as extreme as {score:+.2f} needs a second witness, and no lane "
        f"but {' or '.join(witnesses)} reaches {side * WITNESS_FROM:+.1f}"
    )
    return Ruling("confluence_shortfall", why, DOWNGRADES[rating], PENALTY)
