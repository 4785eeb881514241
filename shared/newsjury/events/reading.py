"""What the reader found in a text."""

from typing import Literal

from newsjury.events.base import Fraction, Model, Score, SignalType

ToneLabel = Literal["positive", "neutral", "negative"]


class Mention(Model):
    """A company that the text names, and the tone toward it."""

    ticker: str
    name: str
    relevance: Fraction
    tone: Score
    confidence: Fraction


class Reading(Model):
    mentions: tuple[Mention, ...] = ()
    """Most relevant first."""
    tone: Score
    """P(positive) - P(negative)."""
    tone_label: ToneLabel
    confidence: Fraction
    topic: str
    signal_type: SignalType
    is_event: bool
    """Something happened; false for opinion, lists, previews and transcripts."""
    impact: Fraction
    """The reader's own estimate, made before any agent has answered."""
    flags: tuple[str, ...] = ()
