"""What a model folder holds, and the three members that are loaded from it."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

import numpy as np
import onnxruntime
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from newsjury.errors import UserError, describe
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

Part = TypeVar("Part")


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    name: str = Field(min_length=1, max_length=40)
    topics: tuple[str, ...] = Field(min_length=2)
    text_tone: Cascade
    target_tone: Cascade
    topic: Cascade
    sha256: dict[str, str]

    @field_validator("topics")
    @classmethod
    def _distinct(cls, topics: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(topics)) < len(topics):
            raise ValueError("a topic is named twice")
        return topics


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_manifest(folder: Path) -> Manifest:
    """The manifest, once each file of the folder is shown to be the one that it describes."""
    if not folder.is_dir():
        raise UserError("it is not a folder")
    manifest = _opened(folder / MANIFEST, _parse_manifest)
    for name in PARTS:
        if _opened(folder / name, checksum) != manifest.sha256.get(name):
            raise UserError(f"{name} is damaged or belongs to another model")
    return manifest


def _parse_manifest(path: Path) -> Manifest:
    return Manifest.model_validate_json(path.read_text(encoding="utf-8-sig"))


def _opened(path: Path, read: Callable[[Path], Part]) -> Part:
    try:
        return read(path)
    except OSError as error:
        raise UserError(f"{path.name}: {error.strerror or error}") from error
    except ValidationError as error:
        raise UserError(f"{path.name}: {describe(error)}") from error
    except Exception as error:  # The libraries' errors share no narrower base class.
        raise UserError(f"{path.name} cannot be read: {error}") from error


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
            str(path),
            options,
            providers=["CPUExecutionProvider"],
            # The fused operation is slower on a CPU than the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )

    def scores(self, ids: list[int], pooling: Floats) -> Scores:
        feed = {"ids": np.array([ids], dtype=np.int64), "pooling": pooling[np.newaxis]}
        tones, topics = self._session.run(None, feed)
        return Scores(tones[0], topics[0])


class Members:
    def __init__(self, folder: Path) -> None:
        self.vocabulary = _opened(folder / TOKENIZER, Vocabulary)
        self.ngrams = _opened(folder / NGRAMS, NgramModel.load)
        self.fast = _opened(folder / FAST, Network)
        self.careful = _opened(folder / CAREFUL, Network)

    def check_fit(self, topics: int) -> None:
        """Has every member read a text, so that a misfit shows at start-up and not mid-stream."""
        try:
            said = Opinions(self, "Any text will do.", [(0, 3)])
            counts = map(len, (said.ngram_topics, said.fast.topics, said.careful.topics))
        except Exception as error:
            raise UserError(f"its parts do not fit together: {error}") from error
        if wrong := set(counts) - {topics}:
            raise UserError(f"it scores {wrong.pop()} topics but names {topics}")


class Opinions:
    """What each member makes of one text. A network reads it only when asked, and once."""

    def __init__(self, members: Members, text: str, targets: Sequence[Span]) -> None:
        for start, end in targets:
            if not 0 <= start <= end <= len(text):
                raise ValueError(f"target {start}:{end} is outside a text of length {len(text)}")
        self.text, self.targets = text, targets
        words = split_words(text)
        encoded = members.vocabulary.encode(words)
        self._members, self._ids, self._pooling = members, encoded.ids, encoded.pooling(targets)
        self.was_read = [bool(words), *self._pooling[1:].any(axis=1).tolist()]
        """Whether any word of the text, and then of each target, was read."""
        linear = members.ngrams.scores(words)
        self.ngram_tone, self.ngram_topics = linear[: len(TONES)], linear[len(TONES) :]

    @cached_property
    def fast(self) -> Scores:
        return self._members.fast.scores(self._ids, self._pooling)

    @cached_property
    def careful(self) -> Scores:
        return self._members.careful.scores(self._ids, self._pooling)
