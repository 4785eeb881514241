"""Folds the agents' assessments of one company into lanes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import get_args

from newsjury.events.assessment import Assessment
from newsjury.events.base import Lane
from newsjury.events.card import LaneScore
from newsjury.events.roster import Seat
from newsjury.governance.arithmetic import rounded, settle, shares

Lanes = Mapping[Lane, LaneScore]

LANES: tuple[Lane, ...] = get_args(Lane)
DEFAULT_CONFIDENCE = 0.5


def fold_lanes(
    seats: Iterable[Seat], assessments: Mapping[str, Assessment]
) -> dict[Lane, LaneScore]:
    """`assessments` is by agent. A lane without one is absent, which is not the same as zero."""
    weights: dict[Lane, dict[str, float]] = defaultdict(dict)
    for seat in seats:
        if seat.lane and seat.agent_id in assessments:
            weights[seat.lane][seat.agent_id] = seat.weight * assessments[seat.agent_id].confidence
    return {lane: _mean(shares(weights[lane]), assessments) for lane in LANES if lane in weights}


def _mean(weights: Mapping[str, float], assessments: Mapping[str, Assessment]) -> LaneScore:
    score = confidence = 0.0
    for agent, share in weights.items():
        score += share * assessments[agent].score
        confidence += share * assessments[agent].confidence
    return LaneScore(score=settle(score), confidence=settle(confidence), agents=rounded(weights))
