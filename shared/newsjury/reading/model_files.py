"""What a model folder holds, and the three members that are loaded from it."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import onnxruntime
from pydantic import BaseModel, ConfigDict, Field

from newsjury.events.reading import ToneLabel
from newsjury.reading.model_cascade import Cascade
from newsjury.reading.model_inputs import Floats, Span, Vocabulary, split_words
from newsjury.reading.model_ngrams import NgramModel

MANIFEST = "manifest.json"
TOKENIZER = "tokenizer.json"
NGRAMS = "ngrams.npz"
FAST = "fast.onnx"
CAREFUL = "careful.onnx"
PARTS = (TOKENIZER, NGRAMS, FAST, CAREFUL)

TONES: tuple[ToneLabel, ...] = ("negative", "neutral", "positive")


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    name: str = Field(min_length=1, max_length=40)
    topics: tuple[str, ...] = Field(min_length=2)
    text_tone: Cascade
    target_tone: Cascade
    topic: Cascade
    sha256: dict[str, str]


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Scores(NamedTuple):
    tones: Floats
    """One row for the text, then one for each target."""
    topics: Floats


class Network:
    """An ONNX network that reads one text on one thread, so no result depends on a batch."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            str(path), options, providers=["CPUExecutionProvider"]
        )

    def scores(self, ids: list[int], pooling: Floats) -> Scores:
        feed = {"ids": np.array([ids], dtype=np.int64), "pooling": pooling[np.newaxis]}
        tones, topics = self._session.run(None, feed)
        return Scores(tones[0], topics[0])


class Members:
    def __init__(self, folder: Path) -> None:
        self.vocabulary = Vocabulary(folder / TOKENIZER)
        self.ngrams = NgramModel.load(folder / NGRAMS)
        self.fast = Network(folder / FAST)
        self.careful = Network(folder / CAREFUL)


class Opinions:
    """What each member makes of one text. The careful one reads it only when asked, and once."""

    def __init__(self, members: Members, text: str, targets: Sequence[Span]) -> None:
        words = split_words(text)
        encoded = members.vocabulary.encode(words)
        self._members, self._ids, self._pooling = members, encoded.ids, encoded.pooling(targets)
        self.was_read: list[bool] = [bool(words), *self._pooling[1:].any(axis=1).tolist()]
        """Whether any word of the text, and then of each target, was read."""
        linear = members.ngrams.scores(words)
        self.ngram_tone, self.ngram_topics = linear[: len(TONES)], linear[len(TONES) :]
        self.fast = members.fast.scores(self._ids, self._pooling)

    @cached_property
    def careful(self) -> Scores:
        return self._members.careful.scores(self._ids, self._pooling)
