"""All that can be told from a text's wording alone, before the model reads it."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from types import MappingProxyType
from typing import NamedTuple

from newsjury.events.base import SignalType
from newsjury.events.reading import Figure, Genre, Happening
from newsjury.reading.extraction.figures import figures_in, merged
from newsjury.reading.extraction.genres import genre_of
from newsjury.reading.extraction.matches import EventMatch, sightings
from newsjury.reading.extraction.roles import Cast, cast_of
from newsjury.reading.extraction.stance import stance_of
from newsjury.reading.extraction.tone_overrides import leanings
from newsjury.reading.linking import SUBJECT_RELEVANCE, Link
from newsjury.reading.materiality import weighed
from newsjury.reading.official import Issuer
from newsjury.reading.taxonomy import PUBLIC_TYPES, authorities, trades
from newsjury.reading.text.boilerplate import without_boilerplate
from newsjury.reading.text.headline import keywords_of, without_commands
from newsjury.reading.text.language import is_english
from newsjury.reading.text.phrases import Match, PhraseBook, word_set
from newsjury.reading.text.words import words_of

BODY_CHARS = 3_000
"""Only this much of a body is read."""

_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{2}[.!])\s+(?=[A-Z])")


class Wording(NamedTuple):
    text: str
    """The headline without its credits."""
    links: tuple[Link, ...]
    keywords: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    """Each is a reason not to trust the model with this text."""
    genre: Genre = "other"
    happenings: tuple[Happening, ...] = ()
    """Empty unless the genre is `event`."""
    signal_type: SignalType | None = None
    """Of the strongest happening mentioned, also in an opinion or a preview."""
    figures: tuple[Figure, ...] = ()
    authority: str | None = None
    trades: tuple[str, ...] = ()
    leans: Mapping[str, int] = MappingProxyType({})
    """By ticker, whether the plain facts are good or bad."""
    stance: float | None = None
    has_macro_word: bool = False

    @property
    def names_a_subject(self) -> bool:
        return any(link.span and link.relevance >= SUBJECT_RELEVANCE for link in self.links)

    @property
    def may_be_public(self) -> bool:
        """False if no reading by the model could make this macro or policy news."""
        return self.has_macro_word or self.signal_type in PUBLIC_TYPES


@cache
def _names() -> tuple[PhraseBook[str], PhraseBook[str]]:
    return (
        PhraseBook({name: row.phrases for name, row in authorities().items()}),
        PhraseBook({name: row.phrases for name, row in trades().items()}),
    )


def examine(text: str, body: str, links: tuple[Link, ...], issuer: Issuer | None) -> Wording:
    """Takes a plain headline without its credits, and the links that were found in it."""
    told = without_commands(text)
    news, companies = without_boilerplate(told, [link.span for link in links if link.span])
    words = words_of(news, companies)
    tokens, keywords = words.tokens, keywords_of(words.tokens)
    if not is_english(text):
        return Wording(text, links, keywords, flags=("unknown_language",))
    cast, figures = cast_of(news, words, links), figures_in(" ".join(news.split()))
    named, goods = (book.find(tokens) for book in _names())
    if issuer and issuer.authority:
        named.insert(0, Match(issuer.authority, 0, 0))
    banks = [match for match in named if authorities()[match.key].bank]
    found = sightings(cast, figures, names_a_bank=bool(banks), issuer=issuer)
    genre, reported, weight = genre_of(tokens, found, is_official=bool(issuer))
    lead = max(reported or found, key=lambda each: each.kind.impact, default=None)
    by_a_bank = bool(lead and lead.kind.central_bank)
    authority = _authority(banks if by_a_bank else named, lead)
    if issuer and issuer.authority:
        authority = issuer.authority
    if lead and reported and lead.kind.details:
        details, body_figures = _details(body, lead, cast)
        reported, figures = [*reported, *details], merged(figures, body_figures)
    happenings = weighed(reported, figures, authority, weight)
    return Wording(
        text,
        links,
        keywords,
        flags=("instruction_in_text",) if told != text else (),
        genre=genre,
        happenings=happenings,
        signal_type=lead.kind.type if lead else None,
        figures=figures,
        authority=authority,
        trades=tuple(dict.fromkeys(match.key for match in goods)),
        leans=leanings(cast, reported),
        stance=stance_of(f"{news}. {body}", happenings) if by_a_bank else None,
        has_macro_word=not word_set("MACRO").isdisjoint(tokens),
    )


def _authority(named: Sequence[Match[str]], lead: EventMatch | None) -> str | None:
    """The one that acts: it opens the headline, or is the last before the happening."""
    before = [match for match in named if lead and match.start <= lead.match.start]
    if named and named[0].start == 1:
        return max(named, key=lambda match: (match.start == 1, match.end)).key
    if before:
        return max(before, key=lambda match: (match.end, -match.start)).key
    return named[0].key if named else None


def _details(
    body: str, lead: EventMatch, cast: Cast
) -> tuple[list[EventMatch], tuple[Figure, ...]]:
    """The outcome, from the first sentence of the body that gives one."""
    for sentence in _SENTENCE_END.split(body[:BODY_CHARS]):
        alone = cast._replace(text=sentence, words=words_of(sentence), at={}, tagged=lead.tickers)
        details = [
            each
            for each in sightings(alone, (), names_a_bank=lead.kind.central_bank)
            if each.match.key in lead.kind.details and each.stage == "done"
        ]
        if details:
            return details, figures_in(sentence)
    return [], ()
