"""The tone and topic model.

A linear model and a small recurrent network read every text. Only where they are unsure of a
tone does a transformer read it too. docs/model-card.md has the data and the figures.
"""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from newsjury.errors import UserError, describe
from newsjury.events.reading import ToneLabel
from newsjury.reading.model_files import MANIFEST, PARTS, TONES, Blend, Manifest, Members, checksum
from newsjury.reading.model_inputs import Floats, Span, split_words

SHIPPED = Path(__file__).parent / "weights"

_DIGITS = 4
_LEAD_IN = 40  # Characters kept before a target that lies beyond the part of a text that is read.


@dataclass(frozen=True, slots=True)
class Tone:
    score: float
    """P(positive) - P(negative)."""
    label: ToneLabel
    confidence: float
    """The probability that `label` is right."""


@dataclass(frozen=True, slots=True)
class Classification:
    tone: Tone
    target_tones: tuple[Tone, ...]
    topic: str
    topic_confidence: float
    topic_probabilities: Mapping[str, float]


NO_TONE = Tone(score=0.0, label="neutral", confidence=round(1 / len(TONES), _DIGITS))


class TextModel:
    def __init__(self, manifest: Manifest, members: Members) -> None:
        self._manifest = manifest
        self._members = members
        digest = hashlib.sha256(manifest.model_dump_json().encode()).hexdigest()
        self.version = f"{manifest.name}-{digest[:8]}"

    def classify(self, text: str, targets: Sequence[Span] = ()) -> Classification:
        """The topic, the tone of the text, and the tone toward each span of it in `targets`."""
        for start, end in targets:
            if not 0 <= start <= end <= len(text):
                raise ValueError(f"target {start}:{end} is outside a text of length {len(text)}")
        tones, topics = self._read(text, targets)
        tone = tones[0] or NO_TONE
        target_tones = tuple(
            found or self._read_around(text, span) or tone
            for found, span in zip(tones[1:], targets, strict=True)
        )
        topic = max(topics, key=topics.__getitem__)
        return Classification(tone, target_tones, topic, topics[topic], topics)

    def _read(
        self, text: str, targets: Sequence[Span]
    ) -> tuple[list[Tone | None], dict[str, float]]:
        """A tone for the text and for each target (None where no word was read), and topics."""
        manifest, members = self._manifest, self._members
        words = split_words(text)
        encoded = members.vocabulary.encode(words)
        pooling = encoded.pooling(targets)
        linear = members.ngrams.scores(words)
        fast, fast_topics = members.fast.scores(encoded.ids, pooling)
        linear_tone, linear_topics = linear[: len(TONES)], linear[len(TONES) :]

        tones: list[Tone | None] = []
        for row, was_read in enumerate(pooling.any(axis=1)):
            if not (words and was_read):
                tones.append(None)
                continue
            blends = manifest.first_opinion
            tone = _tone(blends.target if row else blends.text, linear_tone, fast[row])
            tones.append(tone)

        unsure = [i for i, t in enumerate(tones) if t and t.confidence < manifest.unsure_below]
        if unsure:
            (careful,) = members.careful.scores(encoded.ids, pooling)
            for row in unsure:
                blends = manifest.second_opinion
                blend = blends.target if row else blends.text
                tones[row] = _tone(blend, linear_tone, fast[row], careful[row])

        topics = _probabilities(manifest.topic_blend, linear_topics, fast_topics)
        return tones, dict(zip(manifest.topics, topics, strict=True))

    def _read_around(self, text: str, target: Span) -> Tone | None:
        offset = max(0, target[0] - _LEAD_IN)
        tones, _ = self._read(text[offset:], [(target[0] - offset, target[1] - offset)])
        return tones[1]


def _probabilities(blend: Blend, *member_scores: Floats) -> list[float]:
    weights = (blend.ngrams, blend.fast, blend.careful)[: len(member_scores)]
    scores: list[float] = np.dot(weights, member_scores).tolist()
    top = max(scores)
    odds = [math.exp(score - top) for score in scores]
    total = sum(odds)
    return [round(share / total, _DIGITS) for share in odds]


def _tone(blend: Blend, *member_scores: Floats) -> Tone:
    negative, _, positive = shares = _probabilities(blend, *member_scores)
    confidence = max(shares)
    return Tone(round(positive - negative, _DIGITS), TONES[shares.index(confidence)], confidence)


def load_model(folder: Path | None = None) -> TextModel:
    """The model in `folder`, or the shipped one. Each is loaded once per process."""
    return _load((folder or SHIPPED).expanduser().resolve())


@cache
def _load(folder: Path) -> TextModel:
    problem = f"Cannot use the model in {folder}"
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        altered = [name for name in PARTS if checksum(folder / name) != manifest.sha256.get(name)]
    except OSError as error:
        name = Path(error.filename or folder).name
        raise UserError(f"{problem}: {name}: {error.strerror}") from error
    except ValidationError as error:
        raise UserError(f"{problem}: {MANIFEST}: {describe(error)}") from error
    if altered:
        raise UserError(f"{problem}: {altered[0]} is damaged or belongs to another model")
    try:
        model = TextModel(manifest, Members(folder))
        model.classify("A first text shows that the parts fit together.", [(0, 1)])
    except Exception as error:  # onnxruntime's errors share no narrower base class.
        raise UserError(f"{problem}: {error}") from error
    return model
