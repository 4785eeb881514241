"""A lens before any rule: the weighted mean of the lanes, and the rating that it earns."""

from collections.abc import Container, Mapping

from newsjury.events.base import Lane
from newsjury.events.card import LaneScore, Rating
from newsjury.governance.lanes import Lanes
from newsjury.numbers import settle

INVESTMENT_WEIGHTS: Mapping[Lane, float] = {
    "fundamental": 0.40,
    "smart_money": 0.20,
    "macro": 0.15,
    "sentiment": 0.15,
    "technical": 0.10,
}
MOMENTUM_WEIGHTS: Mapping[Lane, float] = {
    "technical": 0.45,
    "volume_flow": 0.20,
    "smart_money": 0.15,
    "sentiment": 0.12,
    "fundamental": 0.08,
}
STRONG_BUY_FROM = 0.50
BUY_FROM = 0.15
SELL_FROM = -0.15
DERIVED_VOLUME_FLOW = 0.8
"""The part of `technical` that stands in for an absent `volume_flow`."""


def can_be_rated(lanes: Container[Lane]) -> bool:
    """A company cannot be rated on news and flows alone."""
    return "technical" in lanes or "fundamental" in lanes


def derived_volume_flow(lanes: Lanes) -> LaneScore | None:
    """A stand-in lane for the score only. The rules never see it, so it confirms nothing."""
    if "volume_flow" in lanes or "technical" not in lanes:
        return None
    return LaneScore(
        score=DERIVED_VOLUME_FLOW * lanes["technical"].score,
        confidence=DERIVED_VOLUME_FLOW * lanes["technical"].confidence,
    )


def weigh(lanes: Lanes, weights: Mapping[Lane, float]) -> tuple[float, float, dict[Lane, float]]:
    """The score, the confidence, and each lane's part of the score."""
    present = [(lane, weight) for lane, weight in weights.items() if lane in lanes]
    total = sum(weight for _, weight in present)
    parts = {lane: weight / total * lanes[lane].score for lane, weight in present}
    confidence = sum(weight * lanes[lane].confidence for lane, weight in present) / total
    contributions = {lane: settle(part) for lane, part in parts.items()}
    return settle(sum(parts.values())), confidence, contributions


def rating_of(score: float) -> Rating:
    if score >= STRONG_BUY_FROM:
        return "strong_buy"
    if score >= BUY_FROM:
        return "buy"
    return "sell" if score <= SELL_FROM else "hold"
