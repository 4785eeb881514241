"""Whether a central bank leans toward higher rates (hawkish) or lower ones (dovish)."""

from collections.abc import Iterable

from newsjury.numbers import clamp
from newsjury.reading.extraction.patterns import cue_phrases
from newsjury.reading.extractor import FoundEvent
from newsjury.reading.text.phrases import word_set
from newsjury.reading.text.words import words_of

DECISIONS = {"rate_hike": 1, "rate_cut": -1}
DECISION_WEIGHT = 0.65
"""A rate decision's share of the stance, so that it outweighs all that the bank says."""
_NEUTRAL_PHRASES = 2
"""This many neutral phrases are added, so that one phrase alone makes no strong stance."""
_NEGATION_WORDS = 4
"""A negation reverses a phrase from up to this many words before it."""


def stance_of(text: str, events: Iterable[FoundEvent] = ()) -> float | None:
    """From -1, dovish, to 1, hawkish. None where the text gives no sign."""
    tokens, sides = words_of(text).tokens, dict[int, int]()
    for side, start, end in cue_phrases("stance").find(tokens):
        negated = not word_set("NEGATION").isdisjoint(tokens[max(0, start - _NEGATION_WORDS) : end])
        sides.setdefault(end, 1 if (side == "hawkish") != negated else -1)
    said = sum(sides.values()) / (len(sides) + _NEUTRAL_PHRASES)
    done = next((DECISIONS[e.name] for e in events if e.name in DECISIONS and e.stage == "done"), 0)
    if not (done or sides):
        return None
    return clamp(DECISION_WEIGHT * done + (1 - DECISION_WEIGHT) * said if done else said)
