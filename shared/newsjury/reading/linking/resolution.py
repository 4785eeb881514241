"""Settles doubtful and overlapping mentions, using the whole item as evidence."""

from collections.abc import Iterable, Sequence

from newsjury.market.companies.directory import Directory
from newsjury.reading.linking.mention import CONFIRMABLE, SLIGHT, Mention
from newsjury.reading.linking.words import WORD_LISTS, Words, english

_COMMAS = frozenset({", ", "/"})
_CONJUNCTIONS = frozenset({"and", "or", "vs"})
_TAG_WORDS = 3
"""The most words between a name and its symbol: "Acme Holdings (NYSE American: ACME)"."""


def resolved(
    texts: Sequence[Words],
    found: Sequence[Sequence[Mention]],
    tags: Iterable[str],
    companies: Directory,
) -> list[list[Mention]]:
    """The mentions that are accepted in each text, left to right."""
    joined = [_joined(words, each, companies) for words, each in zip(texts, found, strict=True)]
    certain = {companies.main_ticker(m.ticker) for each in joined for m in each if m.doubt <= 0}
    certain.update(tags)
    return [_confirmed(*text, certain, companies) for text in zip(texts, joined, strict=True)]


def _joined(words: Words, mentions: Sequence[Mention], companies: Directory) -> list[Mention]:
    """Makes one mention of a name and the symbol after it. Each vouches for the other."""
    joined: list[Mention] = []
    for mention in sorted(mentions, key=lambda each: (each.first, each.doubt > 0, -each.stop)):
        name = joined[-1] if joined else None
        if name and mention.is_symbol and _is_tag_of(words, name, mention):
            length = mention.stop - name.stop
            if companies.main_ticker(name.ticker) == companies.main_ticker(mention.ticker):
                joined[-1] = Mention(name.first, mention.stop, mention.ticker, tag_length=length)
                continue
        joined.append(mention)
    return joined


def _is_tag_of(words: Words, name: Mention, symbol: Mention) -> bool:
    between = "".join(words.gaps[name.stop : symbol.first + 1])
    is_near = name.stop <= symbol.first <= name.stop + _TAG_WORDS
    return is_near and not name.tag_length and ("(" in between or "$" in between)


def _confirmed(
    words: Words, mentions: Sequence[Mention], certain: set[str], companies: Directory
) -> list[Mention]:
    """Drops what stays in doubt, and what lies inside a longer mention."""
    kept: list[Mention] = []
    for mention in mentions:
        if kept and mention.first < kept[-1].stop:
            continue
        if (
            mention.doubt <= 0
            or (mention.doubt <= CONFIRMABLE and companies.main_ticker(mention.ticker) in certain)
            or (mention.doubt <= SLIGHT and _is_listed_with(words, mention, mentions))
        ):
            kept.append(mention)
    return kept


def _is_odd_symbol(words: Words, mention: Mention) -> bool:
    word = words.lower[mention.first]
    is_odd = len(word) > 3 and not english().knows(word)
    return mention.is_symbol and mention.doubt <= SLIGHT and is_odd


def _is_listed_with(words: Words, mention: Mention, mentions: Sequence[Mention]) -> bool:
    """As in "Walmart and Target" or "WDC, STX", and not "Walmart, Target Date Funds"."""
    # Two unlikely symbols in a row vouch for each other, unless they are words too.
    sure = [each for each in mentions if each.doubt <= 0 or _is_odd_symbol(words, each)]
    starts, stops = {each.first for each in sure}, {each.stop for each in sure}
    first, stop = mention.first, mention.stop
    if words.gaps[stop] in _COMMAS and stop in starts:
        return True
    if words.at(stop) in _CONJUNCTIONS and stop + 1 in starts:
        return True
    follows = (words.gaps[first] in _COMMAS and first in stops) or (
        words.at(first - 1) in _CONJUNCTIONS and first - 1 in stops
    )
    return follows and (mention.is_symbol or not words.after(stop) or _is_predicate(words, stop))


def _is_predicate(words: Words, stop: int) -> bool:
    after = words.after(stop)
    return after in WORD_LISTS["auxiliaries"] or after in (*_CONJUNCTIONS, "among", "stocks")
