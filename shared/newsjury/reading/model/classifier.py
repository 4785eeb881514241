"""The tone and topic model.

A small transformer reads the tone and the topic, and a linear model gives a second opinion on the
topic. docs/model-card.md has the data and the figures.
"""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from newsjury.errors import UserError
from newsjury.events.reading import ToneLabel
from newsjury.reading.model.files import TONES, Manifest, Members, Opinions, read_manifest
from newsjury.reading.model.inputs import Floats, Marked, Span

SHIPPED = Path(__file__).parents[1] / "weights"

_DIGITS = 4
_LEAD_IN = 40  # Characters that are read before a target far into a text.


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


NO_TONE = Tone(score=0.0, label="neutral", confidence=round(1 / len(TONES), _DIGITS))


class TextModel:
    def __init__(self, manifest: Manifest, members: Members) -> None:
        self._manifest = manifest
        self._members = members
        digest = hashlib.sha256(manifest.model_dump_json().encode()).hexdigest()
        self.version = f"{manifest.name}-{digest[:8]}"

    def classify(self, text: str, targets: Sequence[Span] = ()) -> Classification:
        """The topic, the tone of the text, and the tone toward each span of it in `targets`."""
        return self.classify_all([(text, targets)])[0]

    def classify_all(self, texts: Sequence[Marked]) -> list[Classification]:
        """The same answers, sooner."""
        for text, targets in texts:
            for start, end in targets:
                if not 0 <= start <= end <= len(text):
                    raise ValueError(f"target {start}:{end} is outside a text of {len(text)}")
        return list(map(self._classification, texts, self._members.opinions(texts)))

    def _classification(self, marked: Marked, said: Opinions) -> Classification:
        text, targets = marked
        tone = self._tone(said, 0) or NO_TONE
        target_tones = tuple(
            self._tone(said, row) or self._tone_around(text, span) or tone
            for row, span in enumerate(targets, start=1)
        )
        of_network, of_ngrams = self._manifest.calibration.topic
        shares = _shares(of_network * said.network.topics + of_ngrams * said.ngram_topics)
        topic = self._manifest.topics[shares.index(max(shares))]
        return Classification(tone, target_tones, topic, round(max(shares), _DIGITS))

    def _tone(self, said: Opinions, row: int) -> Tone | None:
        if not said.was_read[row]:
            return None
        calibration = self._manifest.calibration
        factor = calibration.target_tone if row else calibration.text_tone
        negative, _, positive = shares = _shares(factor * said.network.tones[row])
        label = TONES[shares.index(max(shares))]
        return Tone(round(positive - negative, _DIGITS), label, round(max(shares), _DIGITS))

    def _tone_around(self, text: str, target: Span) -> Tone | None:
        """For a target that lies beyond the part of a text that is read."""
        offset = max(0, target[0] - _LEAD_IN)
        moved = (target[0] - offset, target[1] - offset)
        return self._tone(self._members.opinions([(text[offset:], [moved])])[0], 1)


def _shares(scores: Floats) -> list[float]:
    """The softmax. For so few numbers, plain Python is faster than NumPy."""
    values: list[float] = scores.tolist()
    top = max(values)
    odds = [math.exp(value - top) for value in values]
    total = sum(odds)
    return [share / total for share in odds]


def load_model(folder: Path | None = None) -> TextModel:
    """The model in `folder`, or the shipped one. Each is loaded once per process."""
    return _load((folder or SHIPPED).expanduser().resolve())


@cache
def _load(folder: Path) -> TextModel:
    try:
        manifest = read_manifest(folder)
        members = Members(folder)
        members.check_fit(len(manifest.topics))
    except UserError as error:
        raise UserError(f"Cannot use the model in {folder}: {error}") from error
    return TextModel(manifest, members)
