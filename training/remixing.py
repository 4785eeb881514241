"""Makes new texts out of old ones, for the teacher to label. What they say may change."""

import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from newsjury.reading.text.words import Span
from training.examples import Example, ToneProbabilities

REMIXED = "remixed"

_WORD = re.compile(r"(?<!\S)[a-z]{2,}(?!\S)")
_CROSSED_SHARE = 0.6
_SWAPS_IF_CROSSED, _SWAPS_IF_WHOLE = 0.1, 0.35
"""The share of a text's plain words that are swapped."""

Cut = tuple[Example, int]
"""A text, and where one of its words starts."""


def remixed(
    examples: Sequence[Example], neighbours: Mapping[str, Sequence[str]], rng: random.Random
) -> list[Example]:
    """A new text for each example. `neighbours` has words that could stand in a word's place."""
    cuts: defaultdict[str, list[Cut]] = defaultdict(list)
    for example in examples:
        for word in _plain_words(example):
            cuts[word[0]].append((example, word.start()))
    texts = []
    for example in examples:
        joints = [word for word in _plain_words(example) if len(cuts[word[0]]) > 1]
        if joints and rng.random() < _CROSSED_SHARE:
            joint = rng.choice(joints)
            mixed = crossed((example, joint.start()), rng.choice(cuts[joint[0]]))
            texts.append(swapped(mixed, neighbours, _SWAPS_IF_CROSSED, rng))
        else:
            texts.append(swapped(example, neighbours, _SWAPS_IF_WHOLE, rng))
    return texts


def crossed(opening: Cut, ending: Cut) -> Example:
    """One text up to a word, and another from that word on."""
    (first, stop), (second, start) = opening, ending
    shift = stop - start
    kept = [target for target in first.targets if target[0][1] <= stop]
    kept += [((a + shift, b + shift), tone) for (a, b), tone in second.targets if a >= start]
    return Example(REMIXED, first.text[:stop] + second.text[start:], targets=tuple(kept))


def swapped(
    example: Example, neighbours: Mapping[str, Sequence[str]], share: float, rng: random.Random
) -> Example:
    text = example.text
    targets: Sequence[tuple[Span, ToneProbabilities]] = example.targets
    for word in reversed(_plain_words(example)):
        if word[0] in neighbours and rng.random() < share:
            other = rng.choice(neighbours[word[0]])
            text = text[: word.start()] + other + text[word.end() :]
            shift = len(other) - len(word[0])
            targets = [
                ((a + shift, b + shift) if a > word.start() else (a, b), tone)
                for (a, b), tone in targets
            ]
    return Example(REMIXED, text, targets=tuple(targets))


def _plain_words(example: Example) -> list[re.Match[str]]:
    """The lower-case words that are no part of a company's name."""
    return [
        word
        for word in _WORD.finditer(example.text)
        if not any(start < word.end() and word.start() < end for start, end in example.spans)
    ]
