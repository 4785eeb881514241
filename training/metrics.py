"""The metrics by which a model is judged."""

from collections.abc import Sequence
from statistics import correlation, fmean
from typing import NamedTuple

import numpy as np

_CONFIDENCE_BINS = 10


class Answer(NamedTuple):
    right: bool
    confidence: float


def accuracy(answers: Sequence[Answer]) -> float:
    return fmean(answer.right for answer in answers)


def calibration_error(answers: Sequence[Answer]) -> float:
    """The mean gap between confidence and accuracy, over ten bins of equal width (ECE)."""
    gaps = [0.0] * _CONFIDENCE_BINS
    for right, confidence in answers:
        gaps[min(int(confidence * _CONFIDENCE_BINS), _CONFIDENCE_BINS - 1)] += right - confidence
    return sum(map(abs, gaps)) / len(answers)


def rank_correlation(first: Sequence[float], second: Sequence[float]) -> float:
    """Spearman's, with tied values sharing their mean rank. Zero if either side is constant."""
    if len(set(first)) < 2 or len(set(second)) < 2:
        return 0.0
    return correlation(_ranks(first), _ranks(second))


def _ranks(values: Sequence[float]) -> list[float]:
    _, positions, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: list[float] = (counts.cumsum() - (counts - 1) / 2)[positions].tolist()
    return ranks
