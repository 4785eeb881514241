"""What a model folder holds, and the three members that are loaded from it."""

import hashlib
from pathlib import Path
from typing import Literal

import numpy as np
import onnxruntime
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from newsjury.events.reading import ToneLabel
from newsjury.reading.model_inputs import Floats, Vocabulary
from newsjury.reading.model_ngrams import NgramModel

MANIFEST = "manifest.json"
TOKENIZER = "tokenizer.json"
NGRAMS = "ngrams.npz"
FAST = "fast.onnx"
CAREFUL = "careful.onnx"
PARTS = (TOKENIZER, NGRAMS, FAST, CAREFUL)

TONES: tuple[ToneLabel, ...] = ("negative", "neutral", "positive")


class Blend(BaseModel):
    """What each member's scores are multiplied by before the softmax; this also calibrates."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    ngrams: FiniteFloat
    fast: FiniteFloat
    careful: FiniteFloat = 0.0


class ToneBlends(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: Blend
    target: Blend


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    name: str = Field(min_length=1, max_length=40)
    topics: tuple[str, ...] = Field(min_length=2)
    topic_blend: Blend
    first_opinion: ToneBlends
    second_opinion: ToneBlends
    unsure_below: float = Field(ge=0, le=1)
    """A first opinion with less confidence than this goes to the careful network."""
    sha256: dict[str, str]


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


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

    def scores(self, ids: list[int], pooling: Floats) -> list[Floats]:
        """Tone scores for each row of `pooling`, then topic scores if the network has them."""
        feed = {"ids": np.array([ids], dtype=np.int64), "pooling": pooling[np.newaxis]}
        return [output[0] for output in self._session.run(None, feed)]


class Members:
    def __init__(self, folder: Path) -> None:
        self.vocabulary = Vocabulary(folder / TOKENIZER)
        self.ngrams = NgramModel.load(folder / NGRAMS)
        self.fast = Network(folder / FAST)
        self.careful = Network(folder / CAREFUL)
