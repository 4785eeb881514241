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
_Voice = tuple[str, float, float, float]
"""An agent, its seat's weight, its score and its confidence."""

LANES: tuple[Lane, ...] = get_args(Lane)
DEFAULT_CONFIDENCE = 0.5


def fold_lanes(
    agent_specs: Iterable[AgentSpec], assessments: Mapping[str, Assessment]
) -> dict[Lane, LaneScore]:
    """`assessments` is by agent. A lane without one is absent, which is not the same as zero."""
    voices: dict[Lane, list[_Voice]] = defaultdict(list)
    for spec in agent_specs:
        if (said := assessments.get(spec.agent_id)) and spec.lane:
            voices[spec.lane].append((spec.agent_id, spec.weight, said.score, said.confidence))
    return {lane: _mean(*voices[lane]) for lane in LANES if lane in voices}


@lru_cache(maxsize=1_024)
def _mean(*voices: _Voice) -> LaneScore:
    weights = shares({agent: weight * confidence for agent, weight, _, confidence in voices})
    score = confidence = 0.0
    for agent, _, own_score, own_confidence in voices:
        score += weights[agent] * own_score
        confidence += weights[agent] * own_confidence
    return LaneScore(score=settle(score), confidence=settle(confidence), agents=rounded(weights))
