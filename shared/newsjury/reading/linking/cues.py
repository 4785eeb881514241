"""Signs, in the words around an ambiguous name or symbol, that a company is meant."""

import re

from newsjury.reading.linking.words import WORD_LISTS, Words

_PRICE_MOVE = re.compile(r" [+-]\d[\d.]{0,5}%")


def is_company_position(words: Words, first: int, stop: int) -> bool:
    """As in "X shares", "upgrades X", "X +4%" and a headline that opens with "X:"."""
    return (
        words.after(stop) in WORD_LISTS["company nouns"]
        or words.before(first) in WORD_LISTS["company objects"]
        or (first == (words.at(0) == "the") and words.gaps[stop].startswith(": "))
        or bool(_PRICE_MOVE.match(words.text, words.ends[stop - 1]))
    )


def evidence(words: Words, first: int, stop: int, is_plain: bool) -> int:
    """Points for or against. `is_plain` says that the name is made of everyday words."""
    points = _grammar(words, first, stop, is_plain)
    opens, is_phrase = words.opens_clause(first), stop > first + 1
    if not words.capitals_matter(first):
        has_article = words.before(first) in WORD_LISTS["articles"]
        if is_plain and has_article and not points:
            return -1
        return points + (opens and (is_phrase or not is_plain))
    if _in_longer_name(words, first, stop):
        return points or -(not is_phrase)
    if is_plain:
        return points + 2 * (is_phrase or not opens)
    return points + 1


def _grammar(words: Words, first: int, stop: int, is_plain: bool) -> int:
    after = words.after(stop)
    if is_company_position(words, first, stop):
        return 2
    if after in WORD_LISTS["company verbs"] or words.is_possessive(stop):
        return 1 + words.opens_clause(first)
    if after in WORD_LISTS["industries"] and not is_plain and words.raw[stop][0].isupper():
        return 2
    if _is_asked_about(words, first, after):
        return 1 + (not WORD_LISTS["investing"].isdisjoint(words.lower))
    return int(words.opens_clause(first) and after in WORD_LISTS["auxiliaries"])


def _is_asked_about(words: Words, first: int, after: str) -> bool:
    """As in "Why X Is ..." and "Is X A ..."."""
    before = words.before(first)
    fits = (before == "why" and after in WORD_LISTS["auxiliaries"]) or (
        before == "is" and after in ("a", "an", "still")
    )
    return fits and words.opens_clause(first - 1)


def _in_longer_name(words: Words, first: int, stop: int) -> bool:
    """In sentence case, a capital on either side shows a longer name: "Carrie Lam"."""
    follows = words.before(first) and not words.opens_clause(first - 1)
    if follows and words.raw[first - 1].istitle():
        return True
    return stop < len(words.raw) and words.gaps[stop] == " " and words.raw[stop].istitle()
