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
    """Degrees of freedom: one for each two horizons of time that the calls cover."""

    def interval(self, level: float = 0.95) -> Interval | None:
        """None when the calls cover too little time to tell."""
        if self.degrees < MIN_DEGREES:
            return None
        half_width = critical_t(self.degrees, level) * self.error
        return self.mean - half_width, self.mean + half_width

    def rate_interval(self, level: float = 0.95) -> Interval | None:
        """Wilson's interval for a hit rate, on the effective number of independent calls."""
        if self.degrees < MIN_DEGREES:
            return None
        rate, spread = self.mean, self.mean * (1 - self.mean)
        effective_calls = spread / self.error**2 if spread else 2 * self.degrees
        shrinkage = critical_t(self.degrees, level) ** 2 / effective_calls
        half_width = math.sqrt(shrinkage * spread + shrinkage**2 / 4)
        centre, scale = rate + shrinkage / 2, 1 + shrinkage
        return (centre - half_width) / scale, (centre + half_width) / scale


def estimate(values: Sequence[float], sessions: Sequence[dt.date], horizon: int) -> Estimate:
    """The mean and its standard error, which is never smaller than for independent calls."""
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
