"""The rounding, weights and threshold tables that all rules share."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

K = TypeVar("K")
T = TypeVar("T")


def settle(value: float) -> float:
    """Rounds to six decimals and never to -0.0, so that float noise cannot cross a threshold."""
    return round(value, 6) + 0.0


def shares(weights: Mapping[K, float]) -> dict[K, float]:
    """The weights scaled to total 1. If all are zero, they are equal."""
    total = sum(weights.values())
    if total <= 0:
        return {key: 1 / len(weights) for key in weights}
    return {key: weight / total for key, weight in weights.items()}


def rounded(values: Mapping[K, float]) -> dict[K, float]:
    return {key: round(value, 4) + 0.0 for key, value in values.items()}


def band(value: float, bands: Sequence[tuple[float, T]], otherwise: T) -> T:
    """The label of the first floor that the value reaches; `bands` run from high to low."""
    value = settle(value)
    for floor, label in bands:
        if value >= floor:
            return label
    return otherwise


def by_side(value: float, threshold: float, below: T, within: T, above: T) -> T:
    """`above` from `threshold` up, `below` from minus `threshold` down, else `within`."""
    if abs(settle(value)) < threshold:
        return within
    return above if value > 0 else below


def clamp(value: float, low: float = -1.0, high: float = 1.0) -> float:
    """A score within its range, with four decimals and never -0.0."""
    if not low < value < high:
        value = max(low, min(high, value))
    return round(float(value), 4) + 0.0
