"""Data augmentation that leaves the meaning of the labelled rows unchanged."""

import random
import re
from collections.abc import Iterable
from dataclasses import replace

from newsjury.reading.text.words import Span
from training.examples import SENTFIN, TWEETS, Example, ToneProbabilities

_CASHTAG = re.compile(r"\$[A-Z]{1,5}\b")
_LEADING_CASHTAGS = re.compile(rf"(?:{_CASHTAG.pattern} )+- ")
_LINK = re.compile(r"\s*https?://\S+")
_CAPITALISED = re.compile(r"(?<![\w$#/])[A-Z]\w+")
_CONNECTIVES = (", while ", "; ", ", but ", " as ", ", ", " while ", ". ")

_IMPLIED_WEIGHT = 0.6
"""The weight of an inferred label, where a label of the public data has 1."""
_JOINED_SHARE = 0.2
_MAX_JOINED = 80


def cashtags(text: str) -> list[Span]:
    return [match.span() for match in _CASHTAG.finditer(text)]


def capitalised(text: str) -> list[Span]:
    return [match.span() for match in _CAPITALISED.finditer(text)]


def name_of(symbol: str, text: str) -> Span | None:
    """The first capitalised word that the symbol could abbreviate, as ACM does Acme."""
    spelling = re.compile(r"\w*".join(symbol[:3]), re.IGNORECASE)
    return next((span for span in capitalised(text) if spelling.match(text, *span)), None)


def varied(examples: Iterable[Example], rng: random.Random) -> list[Example]:
    """One epoch's version of the examples: labels implied, and some short texts joined in pairs."""
    kept: list[Example] = []
    halves: list[Example] = []
    for example in examples:
        example = with_implied_labels(example, rng)
        fits = len(example.targets) == 1 and len(example.text) <= _MAX_JOINED
        fits = fits and not example.topic
        (halves if fits and rng.random() < _JOINED_SHARE else kept).append(example)
    rng.shuffle(halves)
    if len(halves) % 2:
        kept.append(halves.pop())
    pairs = zip(halves[::2], halves[1::2], strict=True)
    return kept + [joined(first, rng.choice(_CONNECTIVES), second) for first, second in pairs]


def with_implied_labels(example: Example, rng: random.Random) -> Example:
    """A headline has the tone that all its companies share; a tweet's one company has its tone."""
    tones = {tone for _, tone in example.targets}
    if example.source == SENTFIN and len(tones) == 1:
        return replace(example, tone=_implied(tones.pop()))
    if example.source != TWEETS or not example.tone or len(cashtags(example.text)) != 1:
        return example
    text = _LINK.sub("", example.text)
    for start, end in cashtags(text):
        symbol = text[start + 1 : end]
        # Headlines have no cashtag in front, so half of the time the tweet loses its own.
        bare = _LEADING_CASHTAGS.sub("", text) if rng.random() < 0.5 else text
        if name := name_of(symbol, bare):
            return replace(example, text=bare, targets=((name, _implied(example.tone)),))
        return replace(example, text=text, targets=(((start, end), _implied(example.tone)),))
    return example


def joined(first: Example, joint: str, second: Example) -> Example:
    """Two stories in one text, which teaches that each company has a tone of its own."""
    shift = len(first.text) + len(joint)
    moved = [((start + shift, end + shift), tone) for (start, end), tone in second.targets]
    return Example(first.source, first.text + joint + second.text, targets=(*first.targets, *moved))


def _implied(tone: ToneProbabilities) -> ToneProbabilities:
    return tuple(share * _IMPLIED_WEIGHT for share in tone)
