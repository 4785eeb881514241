"""Intervals for the mean of calls that overlap in time.

Calls of one session share the market's luck, and calls less than a horizon apart share part of
their returns. So residuals are summed by session, and their variance is read from the slowest
cosines of that series, which the overlap hardly damps (the equal-weighted cosine estimator). The
number of cosines is the degrees of freedom of Student's t.
"""

import datetime as dt
import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

MIN_DEGREES = 2
MAX_DEGREES = 60

Interval = tuple[float, float]


class Estimate(NamedTuple):
    mean: float
    error: float
    degrees: int
    """One for each two horizons of time that the calls cover."""

    def interval(self, level: float = 0.95) -> Interval | None:
        """None when the calls cover too little time to tell."""
        if self.degrees < MIN_DEGREES:
            return None
        reach = critical_t(self.degrees, level) * self.error
        return self.mean - reach, self.mean + reach

    def rate_interval(self, level: float = 0.95) -> Interval | None:
        """For a mean of zeros and ones: Wilson's, for their worth in independent calls."""
        if self.degrees < MIN_DEGREES:
            return None
        rate, spread = self.mean, self.mean * (1 - self.mean)
        worth = spread / self.error**2 if spread else 2 * self.degrees
        pull = critical_t(self.degrees, level) ** 2 / worth
        reach = math.sqrt(pull * spread + pull**2 / 4)
        return (rate + pull / 2 - reach) / (1 + pull), (rate + pull / 2 + reach) / (1 + pull)


def estimate(values: Sequence[float], sessions: Sequence[dt.date], horizon: int) -> Estimate:
    """Never surer than it would be of independent calls."""
    mean = float(np.mean(values))
    residuals = np.asarray(values) - mean
    days, which = np.unique(np.array(sessions, dtype="datetime64[D]"), return_inverse=True)
    # A pause longer than the horizon adds no information, so it adds no length either.
    pauses = np.minimum(np.busday_count(days[:-1], days[1:]), horizon)
    series = np.bincount(np.append(0, np.cumsum(pauses))[which], residuals)
    degrees = min(len(series) // (2 * horizon), MAX_DEGREES)
    if not degrees:
        return Estimate(mean, math.inf, 0)
    phases = np.outer(np.arange(1, degrees + 1), np.arange(len(series)) + 0.5) / len(series)
    variance_of_sum = 2 * np.mean((np.cos(np.pi * phases) * series).sum(axis=1) ** 2)
    return Estimate(
        mean, math.sqrt(max(variance_of_sum, np.sum(residuals**2))) / len(values), degrees
    )


@cache
def critical_t(degrees: int, level: float) -> float:
    """Two-sided. With t = sqrt(degrees) x tan(angle), the density is a power of the cosine."""
    edges = np.linspace(0, np.pi / 2, 50_001)
    mass = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (degrees - 1))
    return math.sqrt(degrees) * math.tan(np.interp(level, mass / mass[-1], edges[1:]))
