"""The teacher: DistilRoBERTa, which is too slow to ship, but reads tone better than the student."""

import re
from functools import cache
from pathlib import Path

from safetensors.torch import load_file
from tokenizers import Tokenizer

from newsjury.reading.model.inputs import MAX_TOKENS, Encoded
from newsjury.reading.text.words import Span
from training.transformer import Transformer

_WORD = re.compile(r"(?<!\S)(?!https?://|www\.)\S+")
_CASHTAG = re.compile(r"\$[A-Z]{1,6}\b")
_PLAIN = str.maketrans("‘’“”–—", "''\"\"--", "#*_…")
_FIRST_POSITION = 2  # RoBERTa keeps the first two for padding.


def teacher_network(weights_file: Path, topics: int) -> Transformer:
    weights = {name.removeprefix("roberta."): w for name, w in load_file(weights_file).items()}
    positions = "embeddings.position_embeddings.weight"
    weights[positions] = weights[positions][_FIRST_POSITION:]
    network = Transformer(weights, topics)
    # The lowest layer has little to learn, and holding it still saves a sixth of the time.
    for part in (network.positions, network.norm, network.layers[0]):
        part.requires_grad_(False)
    return network


class TeacherVocabulary:
    """Unlike the shipped network, the teacher sees capitals and digits."""

    def __init__(self, path: Path) -> None:
        tokenizer = Tokenizer.from_file(str(path))
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        self._first, self._last = self._tokenizer.encode("").ids
        self._pieces = cache(self._look_up)

    def encode(self, text: str) -> Encoded:
        ids: list[int] = [self._first]
        places: list[Span] = [(0, 0)]
        for word in _WORD.finditer(text):
            pieces = self._pieces(word[0])
            ids += pieces
            places += [word.span()] * len(pieces)
        return Encoded([*ids[: MAX_TOKENS - 1], self._last], [*places[: MAX_TOKENS - 1], (0, 0)])

    def _look_up(self, word: str) -> list[int]:
        plain = _CASHTAG.sub("$X", word.translate(_PLAIN))
        return list(self._tokenizer.encode(f" {plain}", add_special_tokens=False).ids)
