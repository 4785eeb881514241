"""Text as the model sees it. Training uses this same code, so the two cannot drift apart."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from newsjury.reading.text.words import Span

TargetedText = tuple[str, Sequence[Span]]
"""A text, and the places in it whose own tone is wanted."""
Floats = NDArray[np.float32]

MAX_TOKENS = 64
MAX_CHARACTERS = 2000

_WORD = re.compile(
    r"""(?P<noise>(?:https?://|www\.)\S+ | &\#?\w{2,8}; | [\#"“”…*_|])
      | (?P<cashtag>\$[a-z]{1,6}(?:\.[a-z]{1,2})?\b)
      | (?P<number>\d+(?:[.,]\d+)*)
      | [^\W_]+ | \S""",
    re.VERBOSE | re.IGNORECASE,
)
_PUNCTUATION = str.maketrans("‘’`–—−", "'''---")
# Neither a figure's digits nor a symbol's letters carry tone, and they would cost many tokens.
_ANY_NUMBER = "5"
_ANY_CASHTAG = "company"


class Word(NamedTuple):
    text: str
    start: int
    end: int


class Encoded(NamedTuple):
    ids: list[int]
    places: list[Span]
    """Where in the text each token's word lies."""

    def pooling(self, targets: Sequence[Span]) -> Floats:
        """Rows that average tokens: first the whole text, then each target (zeros if unread)."""
        rows = [[True] * len(self.ids)]
        rows += [[a < end and start < b for a, b in self.places] for start, end in targets]
        matrix = np.array(rows, dtype=np.float32)
        matrix /= np.maximum(matrix.sum(axis=1, keepdims=True), 1)
        return matrix


def split_words(text: str) -> list[Word]:
    """A text's first words and punctuation, in lower case and without links or decoration."""
    found = (m for m in _WORD.finditer(text, 0, MAX_CHARACTERS) if m.lastgroup != "noise")
    return [
        Word(_ANY_NUMBER if match.lastgroup == "number" else _fold(match[0]), *match.span())
        for match in islice(found, MAX_TOKENS)
    ]


@lru_cache(maxsize=20_000)
def _fold(word: str) -> str:
    whole = word.encode(errors="ignore").decode()  # A lone surrogate cannot be tokenised.
    return unicodedata.normalize("NFKC", whole).casefold().translate(_PUNCTUATION)


class Vocabulary:
    """Turns words into the word pieces of the base model."""

    def __init__(self, path: Path) -> None:
        tokenizer = Tokenizer.from_file(str(path))
        tokenizer.padding = None
        tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        # The token that would close a text is left out, since every token costs time.
        self._first, _ = self._tokenizer.encode("").ids
        self._pieces = lru_cache(maxsize=20_000)(self._look_up)

    def encode(self, words: Sequence[Word]) -> Encoded:
        ids, places = [self._first], [(0, 0)]
        for text, start, end in words:
            pieces = self._pieces(text)
            ids += pieces
            places += [(start, end)] * len(pieces)
        return Encoded(ids[:MAX_TOKENS], places[:MAX_TOKENS])

    def _look_up(self, word: str) -> tuple[int, ...]:
        if word.startswith("$") and len(word) > 1:
            word = f"$ {_ANY_CASHTAG}"
        return tuple(self._tokenizer.encode(word, add_special_tokens=False).ids)
