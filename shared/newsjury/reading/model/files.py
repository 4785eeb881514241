"""What a model folder holds, and the ensemble of two models that is loaded from it."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, Field, ValidationError, field_validator

from newsjury.errors import UserError, describe
from newsjury.events.reading import ToneLabel
from newsjury.reading.model.inputs import Floats, TargetedText, Vocabulary, split_words
from newsjury.reading.model.network import Network, Passage, Scores
from newsjury.reading.model.ngrams import NgramModel

MANIFEST = "manifest.json"
TOKENIZER = "tokenizer.json"
NGRAMS = "ngrams.npz"
NETWORK = "network.onnx"
PARTS = (TOKENIZER, NGRAMS, NETWORK)

TONES: tuple[ToneLabel, ...] = ("negative", "neutral", "positive")

Part = TypeVar("Part")
_Factor = Annotated[float, Field(ge=0, le=100)]


class Calibration(BaseModel, frozen=True, extra="forbid"):
    """Factors for the scores, under which their softmax gives calibrated probabilities."""

    text_tone: _Factor
    target_tone: _Factor
    topic: tuple[_Factor, _Factor]
    """The factors for the network's and the n-gram model's topic scores."""


class Manifest(BaseModel, frozen=True, extra="forbid"):
    format: Literal[1] = 1
    name: str = Field(min_length=1, max_length=40)
    topics: tuple[str, ...] = Field(min_length=2)
    calibration: Calibration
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
    manifest = _opened(
        folder / MANIFEST, lambda path: Manifest.model_validate_json(path.read_text("utf-8-sig"))
    )
    for name in PARTS:
        if _opened(folder / name, checksum) != manifest.sha256.get(name):
            raise UserError(f"{name} is damaged or belongs to another model")
    return manifest


def _opened(path: Path, read: Callable[[Path], Part]) -> Part:
    try:
        return read(path)
    except OSError as error:
        raise UserError(f"{path.name}: {error.strerror or error}") from error
    except ValidationError as error:
        raise UserError(f"{path.name}: {describe(error)}") from error
    except Exception as error:  # The libraries' errors share no narrower base class.
        raise UserError(f"{path.name} cannot be read: {error}") from error


class TextScores(NamedTuple):
    """The ensemble's uncalibrated scores for one text."""

    was_read: list[bool]
    """Whether any word of the text, and then of each target, was read."""
    ngram_topics: Floats
    network: Scores


class Ensemble:
    def __init__(self, folder: Path) -> None:
        self._vocabulary = _opened(folder / TOKENIZER, Vocabulary)
        self._ngrams = _opened(folder / NGRAMS, NgramModel.load)
        self._network = _opened(folder / NETWORK, Network)

    def scores_of(self, texts: Sequence[TargetedText]) -> list[TextScores]:
        words = [split_words(text) for text, _ in texts]
        encoded = map(self._vocabulary.encode, words)
        passages = [
            Passage(each.ids, each.pooling(targets))
            for each, (_, targets) in zip(encoded, texts, strict=True)
        ]
        was_read = [
            [bool(own), *(bool(row.any()) for row in passage.pooling[1:])]
            for own, passage in zip(words, passages, strict=True)
        ]
        ngrams = map(self._ngrams.scores, words)
        return list(map(TextScores, was_read, ngrams, self._network.scores(passages)))

    def check_compatible(self, topics: int) -> None:
        """Scores one text, so that mismatched parts fail at start-up and not mid-stream."""
        try:
            (scored,) = self.scores_of([("Any text will do.", [(0, 3)])])
        except Exception as error:
            raise UserError(f"its parts do not fit together: {error}") from error
        if wrong := {len(scored.ngram_topics), len(scored.network.topics)} - {topics}:
            raise UserError(f"it scores {wrong.pop()} topics but names {topics}")
