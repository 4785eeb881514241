"""The verdict's score: the agents' scores, weighted by risk profile and by the ledger."""

import math
from collections.abc import Mapping
from typing import NamedTuple, get_args

from newsjury.events.assessment import Assessment
from newsjury.events.base import Profile
from newsjury.events.roster import BUILT_IN
from newsjury.numbers import settle, shares

VOTERS = {
    name: dict(zip(get_args(Profile), row.vote, strict=True))
    for name, row in BUILT_IN.items()
    if row.vote
}
AGREES_FROM = 0.2
AGREEING_NEEDED = 3
AGREEMENT_BONUS = 0.05


class Tally(NamedTuple):
    score: float
    mean: float
    """The score before the bonus for agreement."""
    spread: float
    """The weighted standard deviation of the scores."""
    scores: dict[str, float]
    weights: dict[str, float]
    agreeing: tuple[str, ...]


def tally(
    assessments: Mapping[str, Assessment], profile: Profile, ledger_weights: Mapping[str, float]
) -> Tally | None:
    """None when no voter has assessed the company."""
    scores = {agent: settle(assessments[agent].score) for agent in VOTERS if agent in assessments}
    if not scores:
        return None
    earned = {agent: max(ledger_weights.get(agent, 1.0), 0.0) for agent in scores}
    weights = shares({agent: VOTERS[agent][profile] * earned[agent] for agent in scores})
    mean = settle(sum(weights[agent] * score for agent, score in scores.items()))
    variance = sum(weights[agent] * (score - mean) ** 2 for agent, score in scores.items())
    side = (mean > 0) - (mean < 0)
    agreeing = tuple(agent for agent, score in scores.items() if side * score >= AGREES_FROM)
    bonus = AGREEMENT_BONUS if len(agreeing) >= AGREEING_NEEDED else 0.0
    score = settle(side * min(abs(mean) + bonus, 1.0))
    return Tally(score, mean, settle(math.sqrt(variance)), scores, weights, agreeing)
