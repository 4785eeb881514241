"""Fits the linear topic model, a support vector machine."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from newsjury.reading.model.inputs import split_words
from newsjury.reading.model.ngrams import BUCKETS, NgramModel, buckets_of, feature_values
from training.examples import Example

_COST = 0.4


def fit_ngrams(examples: Sequence[Example], topics: Sequence[str]) -> NgramModel:
    rows = [buckets_of(split_words(example.text)) for example in examples]
    columns = np.concatenate(rows)
    counts = np.bincount(columns, minlength=BUCKETS)
    idf = np.where(counts > 0, 1 + np.log(len(rows) / (1 + counts)), 0).astype(np.float32)
    values = np.concatenate([feature_values(row, idf) for row in rows])
    starts = np.cumsum([0, *map(len, rows)])
    matrix = csr_matrix((values, columns, starts), shape=(len(rows), BUCKETS))

    labels = [topics.index(example.topic or "") for example in examples]
    machine = LinearSVC(C=_COST, dual=True, tol=0.01, random_state=0).fit(matrix, labels)
    weights, bias = machine.coef_.T, machine.intercept_
    scale = np.abs(weights).max(axis=0) / np.iinfo(np.int8).max
    rounded = np.ascontiguousarray(np.rint(weights / scale), dtype=np.int8)
    return NgramModel(idf, rounded, scale.astype(np.float32), bias.astype(np.float32))
