"""The tone and topic model.

A linear model and a small recurrent network read every text. Only where they are unsure
does a transformer read it too. docs/model-card.md has the data and the figures.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from newsjury.errors import UserError
from newsjury.events.reading import ToneLabel
from newsjury.reading.model_files import TONES, Manifest, Members, Opinions, read_manifest
from newsjury.reading.model_inputs import Span

SHIPPED = Path(__file__).parent / "weights"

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

    def classify_all(self, texts: Sequence[tuple[str, Sequence[Span]]]) -> list[Classification]:
        """The same answers, sooner: each member has the processor's caches for a whole run."""
        opinions = [Opinions(self._members, text, targets) for text, targets in texts]
        hard = [self._is_hard(said) for said in opinions]
        return list(map(self._classification, opinions, hard))

    def _is_hard(self, said: Opinions) -> bool:
        """A hard text gets a second opinion on everything, since one run yields it all.

        A hard target gets one for itself alone, so that naming it moves no other answer.
        """
        tone, topic, fast = self._manifest.text_tone, self._manifest.topic, said.fast
        if tone.is_unsure(said.ngram_tone, fast.tones[0]):
            return True
        return topic.is_unsure(said.ngram_topics, fast.topics)

    def _classification(self, said: Opinions, hard: bool) -> Classification:
        tone = self._tone(said, 0, hard) or NO_TONE
        target_tones = tuple(
            self._tone(said, row, hard) or self._tone_around(said.text, span) or tone
            for row, span in enumerate(said.targets, start=1)
        )
        careful = said.careful.topics if hard else None
        shares = self._manifest.topic.probabilities(said.ngram_topics, said.fast.topics, careful)
        confidence = max(shares)
        topic = self._manifest.topics[shares.index(confidence)]
        return Classification(tone, target_tones, topic, round(confidence, _DIGITS))

    def _tone(self, said: Opinions, row: int, hard: bool) -> Tone | None:
        if not said.was_read[row]:
            return None
        cascade = self._manifest.target_tone if row else self._manifest.text_tone
        first = (said.ngram_tone, said.fast.tones[row])
        careful = said.careful.tones[row] if hard or cascade.is_unsure(*first) else None
        negative, _, positive = shares = cascade.probabilities(*first, careful)
        label = TONES[shares.index(max(shares))]
        return Tone(round(positive - negative, _DIGITS), label, round(max(shares), _DIGITS))

    def _tone_around(self, text: str, target: Span) -> Tone | None:
        """For a target that lies beyond the part of a text that is read."""
        offset = max(0, target[0] - _LEAD_IN)
        moved = (target[0] - offset, target[1] - offset)
        return self._tone(Opinions(self._members, text[offset:], [moved]), 1, hard=False)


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
