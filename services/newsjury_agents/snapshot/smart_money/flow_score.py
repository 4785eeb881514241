"""What one kind of flow says about a stock."""

from typing import NamedTuple

NOTABLE = 0.15
"""A weaker score is described as balanced."""


class FlowScore(NamedTuple):
    score: float
    confidence: float
