"""Holds out validation and test rows that resemble no row of another split, in any file."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from zlib import crc32

from newsjury.errors import UserError
from newsjury.reading.model.files import TONES
from newsjury.reading.model.inputs import split_words
from training.examples import Example, label_of

NEAR_DUPLICATE = 0.7
"""Two texts are near-duplicates from this Jaccard similarity of their words."""

_TEST_PERCENT = 12
_VALIDATION_PERCENT = 6
_MIN_TOPICS = 3
_LETTER = re.compile(r"[^\W\d]")

Words = frozenset[str]


@dataclass(frozen=True)
class Splits:
    train: list[Example]
    validation: list[Example]
    test: list[Example]


def words_of(text: str) -> Words:
    """Links, cashtags, figures and punctuation do not tell two texts apart."""
    return frozenset(word.text for word in split_words(text) if _LETTER.match(word.text))


def near_duplicates(texts: Sequence[Words]) -> Iterator[tuple[int, int]]:
    """Every pair of positions whose texts are near-duplicates.

    Two such texts must share one of the rarest words of each, so only those are indexed.
    """
    counts = Counter(word for words in texts for word in words)
    index: defaultdict[str, list[int]] = defaultdict(list)
    for position, words in enumerate(texts):
        rarest = sorted(words, key=lambda word: (counts[word], word))
        rarest = rarest[: len(words) - int(NEAR_DUPLICATE * len(words)) + 1]
        for other in sorted({other for word in rarest for other in index[word]}):
            shared = len(words & texts[other])
            if shared / (len(words) + len(texts[other]) - shared) >= NEAR_DUPLICATE:
                yield other, position
        for word in rarest:
            index[word].append(position)


def unlike(texts: Sequence[str], others: Iterable[str]) -> list[int]:
    """The positions of the texts that are near-duplicates of none of the others."""
    words = [words_of(text) for text in (*texts, *others)]
    alike = {first for first, second in near_duplicates(words) if second >= len(texts)}
    return [position for position in range(len(texts)) if position not in alike]


def split(examples: Sequence[Example]) -> Splits:
    """A hash of its words draws a text's split; one with a look-alike elsewhere is trained on."""
    words = [words_of(example.text) for example in examples]
    distinct = list(dict.fromkeys(words))
    names = [_draw(text) for text in distinct]
    pairs = list(near_duplicates(distinct))
    while crossing := [pair for pair in pairs if names[pair[0]] != names[pair[1]]]:
        for first, second in crossing:
            names[first] = names[second] = "train"
    name_of = dict(zip(distinct, names, strict=True))
    splits = Splits([], [], [])
    for example, text in zip(examples, words, strict=True):
        getattr(splits, name_of[text]).append(example)
    return splits


def require_each_kind(splits: Splits) -> None:
    """Refuses, before any time is spent, data from which no whole model can be made."""
    tones = {label_of(example.tone) for example in splits.train if example.tone}
    topics = {example.topic for example in splits.train if example.topic}
    needs = {
        "texts of all three tones": len(tones) == len(TONES),
        "three topics or more": len(topics) >= _MIN_TOPICS,
        "more texts with a tone": any(example.tone for example in splits.validation),
        "more texts with a company": any(example.targets for example in splits.validation),
        "more texts with a topic": any(example.topic in topics for example in splits.validation),
    }
    if lacking := [need for need, met in needs.items() if not met]:
        raise UserError(f"Too little data: training and validation need {', '.join(lacking)}")


def _draw(words: Words) -> str:
    bucket = crc32(" ".join(sorted(words)).encode()) % 100
    if not words or bucket >= _TEST_PERCENT + _VALIDATION_PERCENT:
        return "train"
    return "test" if bucket < _TEST_PERCENT else "validation"
