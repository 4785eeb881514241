"""The linear topic model: TF-IDF over hashed word and character n-grams."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from newsjury.reading.model.inputs import Floats, Word

BUCKETS = 1 << 19
_HALF = BUCKETS // 2  # Words hash into the lower half, and characters into the upper.
_GRAM_SIZES = (3, 4, 5)
_MAX_WORD = 24

Buckets = NDArray[np.int64]


def buckets_of(words: Sequence[Word]) -> Buckets:
    """The distinct features of a text, in ascending order."""
    texts = [word.text for word in words]
    found = set(chain.from_iterable(map(_word_buckets, texts)))
    found.update(_hash(f"{a} {b}") for a, b in pairwise(["^", *texts, "^"]))
    buckets = np.fromiter(found, dtype=np.int64, count=len(found))
    buckets.sort()
    return buckets


def feature_values(buckets: Buckets, idf: Floats) -> Floats:
    """The features' weights, with words and characters each scaled to unit length."""
    values = idf[buckets]
    middle = buckets.searchsorted(_HALF)
    for half in (values[:middle], values[middle:]):
        half /= float(half @ half) ** 0.5 or 1.0
    return values


@lru_cache(maxsize=20_000)
def _word_buckets(word: str) -> tuple[int, ...]:
    padded = f" {word[:_MAX_WORD]} "
    grams = (padded[i : i + n] for n in _GRAM_SIZES for i in range(len(padded) - n + 1))
    return (_hash(word), *(_HALF + _hash(gram) for gram in grams))


def _hash(feature: str) -> int:
    return crc32(feature.encode()) % _HALF


class NgramModel(NamedTuple):
    """Scores a text for each topic."""

    idf: Floats
    weights: NDArray[np.int8]
    scale: Floats
    bias: Floats

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(*(arrays[name] for name in cls._fields))

    def scores(self, words: Sequence[Word]) -> Floats:
        buckets = buckets_of(words)
        rows = self.weights.take(buckets, axis=0).astype(np.float32)
        return feature_values(buckets, self.idf) @ rows * self.scale + self.bias
