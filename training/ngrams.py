"""Fits the linear member: one support vector machine for tone and one for topic."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from newsjury.reading.model_inputs import split_words
from newsjury.reading.model_ngrams import BUCKETS, NgramModel, buckets_of, feature_values
from training.examples import Example

_TONE_COST, _TOPIC_COST = 0.25, 0.4


def fit_ngrams(examples: Sequence[Example], topics: Sequence[str]) -> NgramModel:
    rows = [buckets_of(split_words(example.text)) for example in examples]
    columns = np.concatenate(rows)
    counts = np.bincount(columns, minlength=BUCKETS)
    idf = np.where(counts > 0, 1 + np.log(len(rows) / (1 + counts)), 0).astype(np.float32)
    values = np.concatenate([feature_values(row, idf) for row in rows])
    starts = np.cumsum([0, *map(len, rows)])
    matrix = csr_matrix((values, columns, starts), shape=(len(rows), BUCKETS))

    tones = [(i, int(np.argmax(e.tone)), max(e.tone)) for i, e in enumerate(examples) if e.tone]
    subjects = [(i, topics.index(e.topic), 1.0) for i, e in enumerate(examples) if e.topic]
    machines = [_fitted(matrix, tones, _TONE_COST), _fitted(matrix, subjects, _TOPIC_COST)]
    weights = np.concatenate([machine.coef_ for machine in machines]).T
    bias = np.concatenate([machine.intercept_ for machine in machines])
    scale = np.abs(weights).max(axis=0) / np.iinfo(np.int8).max
    rounded = np.ascontiguousarray(np.rint(weights / scale), dtype=np.int8)
    return NgramModel(idf, rounded, scale.astype(np.float32), bias.astype(np.float32))


def _fitted(matrix: csr_matrix, labels: Sequence[tuple[int, int, float]], cost: float) -> LinearSVC:
    """Each label is a row of `matrix`, its class, and what it counts for."""
    rows, classes, weights = map(list, zip(*labels, strict=True))
    machine = LinearSVC(C=cost, dual=True, tol=0.01, random_state=0)
    return machine.fit(matrix[rows], classes, sample_weight=weights)
