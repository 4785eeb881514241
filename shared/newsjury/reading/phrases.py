"""A small phrase language for the reader's tables, matched in time linear in the text.

A phrase is a row of slots, such as `CUT ~3 outlook|forecast+ !beating`:

    a|b      one of these words
    raise+   the word with its regular endings: raises, raised, raising
    CUT      a group of words from `tables/words.toml`
    ~3       up to three other words, within the clause
    !a|b     first or last in a phrase: the neighbouring word is none of these
    ^ $ @ #  the start, the end, a company, a number
"""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, Generic, NamedTuple, TypeVar

K = TypeVar("K")


def load_table(name: str) -> dict[str, Any]:
    path = files("newsjury.reading") / "tables" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


@cache
def _groups() -> dict[str, str]:
    return load_table("words")


@cache
def word_set(slot: str) -> frozenset[str]:
    """Every word that one slot stands for."""
    words: set[str] = set()
    for choice in slot.replace("|", " ").split():
        if choice.isupper():
            words |= word_set(_groups()[choice])
        elif choice.endswith("+"):
            words |= _inflections(choice[:-1])
        else:
            words.add(choice)
    return frozenset(words)


def _inflections(word: str) -> set[str]:
    """Forms that English lacks, such as `cutted`, are harmless: they match nothing."""
    if word.endswith("e"):
        return {word, word + "s", word + "d", word[:-1] + "ing"}
    forms = {word + ending for ending in ("", "s", "es", "ed", "ing")}
    if word.endswith("y"):
        return forms | {word[:-1] + "ies", word[:-1] + "ied"}
    return forms | {word + word[-1] + "ed", word + word[-1] + "ing"}


class Match(NamedTuple, Generic[K]):
    key: K
    start: int
    end: int
    """Positions among the tokens; `end` is exclusive."""


class _Phrase(NamedTuple):
    slots: tuple[tuple[int, frozenset[str]], ...]
    """The gap allowed before each slot, and its words."""
    not_after: frozenset[str]
    not_before: frozenset[str]


def _parse(text: str) -> _Phrase:
    parts = text.split()
    not_after = word_set(parts.pop(0)[1:] if parts[0].startswith("!") else "")
    not_before = word_set(parts.pop()[1:] if parts[-1].startswith("!") else "")
    slots, gap = [], 0
    for part in parts:
        if part.startswith("~"):
            gap = int(part[1:])
        else:
            slots.append((gap, word_set(part)))
            gap = 0
    return _Phrase(tuple(slots), not_after, not_before)


class PhraseBook(Generic[K]):
    """Finds the phrases of many keys in one pass, by an index of their first words."""

    def __init__(self, phrases: Mapping[K, Iterable[str]]) -> None:
        self._by_first_word: dict[str, list[tuple[frozenset[str], K, _Phrase]]] = defaultdict(list)
        for key, texts in phrases.items():
            for phrase in map(_parse, texts):
                for word in phrase.slots[0][1]:
                    self._by_first_word[word].append((phrase.slots[-1][1], key, phrase))

    def find(self, tokens: Sequence[str]) -> list[Match[K]]:
        """Every match, by position and then in the order of the table."""
        present = frozenset(tokens)
        matches = []
        for start, token in enumerate(tokens):
            for last_words, key, phrase in self._by_first_word.get(token, ()):
                if last_words.isdisjoint(present):
                    continue
                if start and tokens[start - 1] in phrase.not_after:
                    continue
                if end := _end_of(phrase, 1, tokens, start + 1):
                    matches.append(Match(key, start, end))
        return matches


def _end_of(phrase: _Phrase, slot: int, tokens: Sequence[str], position: int) -> int | None:
    if slot == len(phrase.slots):
        barred = position < len(tokens) and tokens[position] in phrase.not_before
        return None if barred else position
    gap, words = phrase.slots[slot]
    for at in range(position, min(position + gap + 1, len(tokens))):
        if tokens[at] in words and (end := _end_of(phrase, slot + 1, tokens, at + 1)):
            return end
        if tokens[at] in word_set("BARRIER"):
            break
    return None
