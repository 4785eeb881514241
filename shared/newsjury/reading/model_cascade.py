"""How the members' scores become probabilities, and when the careful member is asked."""

import math
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from newsjury.reading.model_inputs import Floats


class Cascade(BaseModel):
    """The weights multiply each member's scores before the softmax, which also calibrates it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    first: tuple[FiniteFloat, FiniteFloat]
    """For the n-grams and the fast network."""
    second: tuple[FiniteFloat, FiniteFloat, FiniteFloat]
    """For those two and the careful network."""
    unsure_below: float = Field(ge=0, le=1)
    """A first opinion with less confidence than this gets a second."""

    def is_unsure(self, ngrams: Floats, fast: Floats) -> bool:
        return max(blend(self.first, (ngrams, fast))) < self.unsure_below

    def probabilities(self, ngrams: Floats, fast: Floats, careful: Floats | None) -> list[float]:
        if careful is None:
            return blend(self.first, (ngrams, fast))
        return blend(self.second, (ngrams, fast, careful))


def blend(weights: Sequence[float], member_scores: Sequence[Floats]) -> list[float]:
    scores: list[float] = np.dot(weights, member_scores).tolist()
    top = max(scores)
    odds = [math.exp(score - top) for score in scores]
    total = sum(odds)
    return [share / total for share in odds]
