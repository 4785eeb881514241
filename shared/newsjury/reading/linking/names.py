"""Every name by which the news may call a company of the directory."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from newsjury.market.companies.builtin import LARGE, LISTED, Listing
from newsjury.market.companies.directory import Directory
from newsjury.reading.linking.words import WORD_LISTS, english, folded_words

_REGISTRY_NOTE = re.compile(r"\s*(?:[/\\]\s?[A-Za-z]{2,3}[/\\]?\s*$|\([^()]*\))")
_INITIALS = re.compile(r"\b([A-Za-z])\.(?=[A-Za-z]\b)")
_APOSTROPHE = re.compile("['’]")
_CLIPPED = {
    "pharmaceuticals": ("pharma", "pharmaceutical"),
    "pharmaceutical": ("pharma", "pharmaceuticals"),
    "laboratories": ("labs",),
    "bioscience": ("biosciences", "bio"),
    "biosciences": ("bioscience", "bio"),
    "technologies": ("technology",),
    "technology": ("technologies",),
    "semiconductor": ("semi",),
}
"""How else the news writes the last word of a name."""


class Form(IntEnum):
    """Where two companies share a name, it goes to the one for which it has the earlier form."""

    ALIAS = 0
    WHOLE = 1
    """The name, with or without its legal form."""
    SHORT = 2
    """Its first word or words: "Hormel" for Hormel Foods."""


class Name(NamedTuple):
    form: Form
    prominence: int
    ticker: str
    words: int
    """How many words the directory writes it in."""


NO_COMPANY = Name(Form.ALIAS, 0, "", 0)
_MIN_SHORT_NAME_CHARS = 3


class NameIndex:
    """Keys are names without case, spaces or punctuation, so "J.P. Morgan" finds JPMorgan."""

    def __init__(self, companies: Directory) -> None:
        self.companies = companies
        self._endings = WORD_LISTS["legal forms"] | WORD_LISTS["name endings"]
        claims: dict[str, list[Name]] = defaultdict(list)
        for listing in companies:
            main = companies.get(listing.main or "") or listing
            muted = {"".join(folded_words(name)) for name in listing.muted + main.muted}
            for words, form in self._spellings(listing):
                key = "".join(words)
                if key not in muted and (form == Form.ALIAS or not key.isdigit()):
                    claims[key].append(Name(form, main.prominence, main.ticker, len(words)))
        self.names = {key: name for key, rivals in claims.items() if (name := _winner(rivals))}
        self.names.update(dict.fromkeys(WORD_LISTS["not companies"], NO_COMPANY))
        self._keys_in_order = sorted(self.names)
        self.in_lower_case = frozenset(
            key
            for key, name in self.names.items()
            if name.prominence <= LARGE and name.form != Form.SHORT and len(key) > 3
        ).difference(english().common)
        """Names that can be nothing else even without their capital."""
        self.starts_a_name = lru_cache(maxsize=50_000)(self._starts_a_name)

    def _starts_a_name(self, key: str) -> bool:
        following = bisect_left(self._keys_in_order, key)
        keys = self._keys_in_order
        return following < len(keys) and keys[following].startswith(key)

    def _spellings(self, listing: Listing) -> Iterator[tuple[list[str], Form]]:
        for alias in listing.aliases:
            yield folded_words(alias), Form.ALIAS
        for name in (listing.name, *listing.other_names):
            if name == listing.ticker and listing.prominence > LARGE:
                continue
            words = _words(name)
            if words[:1] in (["the"], ["pt"]):
                del words[0]
            while len(words) > 1 and words[-1] in self._endings:
                if words[-1] != "and":
                    yield words, Form.WHOLE
                words = words[:-1]
            yield words, Form.WHOLE
            if len(words) > 1:
                yield from (([*words[:-1], end], Form.WHOLE) for end in _CLIPPED.get(words[-1], ()))
            # The word list is English, so it cannot tell an Indonesian word from a name.
            shortest = 2 if listing.ticker.endswith(".JK") else 1
            for length in range(shortest, min(len(words), 4)):
                start = words[:length]
                is_cut_off = start[-1] in ("and", "of", "the")
                if not is_cut_off and sum(map(len, start)) >= _MIN_SHORT_NAME_CHARS:
                    yield start, Form.SHORT


def _words(name: str) -> list[str]:
    if not name.replace(" ", "").isalnum():
        name = _INITIALS.sub(r"\1", _APOSTROPHE.sub("", _REGISTRY_NOTE.sub("", name)))
    return folded_words(name)


def _winner(rivals: list[Name]) -> Name | None:
    """A short name that several companies share belongs to one only if it is far better known."""
    best = min(rivals)
    best_known = min(rivals, key=lambda name: (name.prominence, name))
    is_outshone = best.prominence > LISTED or best.prominence - best_known.prominence > 1
    if best.form == Form.SHORT or (best.form == Form.WHOLE and is_outshone):
        best = best_known
    others = [name.prominence for name in rivals if name.ticker != best.ticker]
    if best.form == Form.SHORT and others and min(others) <= best.prominence:
        return None
    return best
