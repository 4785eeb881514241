"""Folds the agents' assessments of one company into lanes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import get_args

from newsjury.events.assessment import Assessment
from newsjury.events.base import Lane
from newsjury.events.card import LaneScore
from newsjury.events.roster import AgentSpec
from newsjury.numbers import rounded, settle, shares

Lanes = Mapping[Lane, LaneScore]
_Vote = tuple[str, float, float, float]
"""An agent, its weight in the lane, its score and its confidence."""

LANES: tuple[Lane, ...] = get_args(Lane)
DEFAULT_CONFIDENCE = 0.5


def fold_lanes(
    agent_specs: Iterable[AgentSpec], assessments: Mapping[str, Assessment]
) -> dict[Lane, LaneScore]:
    """`assessments` is by agent. A lane without one is absent, which is not the same as zero."""
    votes: dict[Lane, list[_Vote]] = defaultdict(list)
    for spec in agent_specs:
        if (own := assessments.get(spec.agent_id)) and spec.lane:
            votes[spec.lane].append((spec.agent_id, spec.weight, own.score, own.confidence))
    return {lane: _mean(*votes[lane]) for lane in LANES if lane in votes}


@lru_cache(maxsize=1_024)
def _mean(*votes: _Vote) -> LaneScore:
    weights = shares({agent: weight * confidence for agent, weight, _, confidence in votes})
    score = confidence = 0.0
    for agent, _, own_score, own_confidence in votes:
        score += weights[agent] * own_score
        confidence += weights[agent] * own_confidence
    return LaneScore(score=settle(score), confidence=settle(confidence), agents=rounded(weights))
