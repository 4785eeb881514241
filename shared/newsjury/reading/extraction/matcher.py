"""The phrase matcher's entry point, which is an `EventExtractor`."""

import re
from collections.abc import Sequence

from newsjury.events.reading import Figure
from newsjury.reading.extraction.genres import genre_of
from newsjury.reading.extraction.matches import find_events
from newsjury.reading.extraction.patterns import EventMatch, cue_phrases
from newsjury.reading.extraction.roles import affected_tickers
from newsjury.reading.extraction.stance import stance_of
from newsjury.reading.extractor import WHOLE_TEXT, Article, Extraction, FoundEvent
from newsjury.reading.figures import figures_in
from newsjury.reading.materiality import IMPACTS
from newsjury.reading.taxonomy import AUTHORITIES, KINDS
from newsjury.reading.text.phrases import Match
from newsjury.reading.text.words import words_of

CLEAR_SIGN = 0.7
"""An event whose sign is at least this far from 0 is plainly good or bad."""
_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{2}[.!])\s+(?=[A-Z])")


def match_phrases(article: Article) -> Extraction:
    tokens, issued_by = article.words.tokens, article.issuer and article.issuer.authority
    named = [Match(issued_by, 0, 0)] if issued_by else []
    named += cue_phrases("authorities").find(tokens)
    banks = [match for match in named if AUTHORITIES[match.key].central_bank]
    found = find_events(article, names_a_bank=bool(banks))
    genre, reported, weight = genre_of(tokens, found, is_official=bool(article.issuer))
    lead = max(reported or found, key=lambda each: IMPACTS["base"][each.match.key], default=None)
    by_a_bank = bool(lead and lead.kind.central_bank)
    details, body_figures = _details(article, lead) if lead and reported else ([], ())
    events = [
        FoundEvent(match.key, "proposed" if stage == "expected" else stage, tickers)
        for match, stage, tickers in (*reported, *details)
    ]
    return Extraction(
        genre,
        lead.kind.type if lead else None,
        events,
        weight,
        body_figures,
        authority=issued_by or _authority(banks if by_a_bank else named, lead),
        industries=tuple(dict.fromkeys(e.key for e in cue_phrases("industries").find(tokens))),
        stance=stance_of(f"{article.headline}. {article.body}", events) if by_a_bank else None,
        tone_hints=_tone_hints(article, events),
    )


def _authority(named: Sequence[Match[str]], lead: EventMatch | None) -> str | None:
    """The authority that acts: it opens the headline, or is the last one before the event."""
    before = [match for match in named if lead and match.start <= lead.match.start]
    if named and named[0].start == 1:
        return max(named, key=lambda match: (match.start == 1, match.end)).key
    if before:
        return max(before, key=lambda match: (match.end, -match.start)).key
    return named[0].key if named else None


def _details(article: Article, lead: EventMatch) -> tuple[list[EventMatch], tuple[Figure, ...]]:
    """The outcome that a headline leaves out, from the first sentence of the body that has it."""
    for sentence in _SENTENCE_END.split(article.body) if lead.pattern.details else ():
        alone = Article(sentence, words_of(sentence), {}, lead.tickers, (), "", None)
        found = find_events(alone, names_a_bank=lead.kind.central_bank)
        if details := [
            e for e in found if e.match.key in lead.pattern.details and e.stage == "done"
        ]:
            return details, figures_in(sentence)
    return [], ()


def _tone_hints(article: Article, events: Sequence[FoundEvent]) -> dict[str, int]:
    """1 or -1, by ticker, where all that the headline states of a company points one way."""
    facts = [
        (1 if kind.sign > 0 else -1, tickers)
        for name, stage, tickers in events
        if stage == "done" and abs((kind := KINDS[name]).sign) >= CLEAR_SIGN and not kind.is_public
    ]
    for match in cue_phrases("tone").find(article.words.tokens):
        facts.append(
            (1 if match.key == "good" else -1, affected_tickers(article, match, "subject"))
        )
    signs: dict[str, set[int]] = {}
    for sign, tickers in facts:
        for ticker in (WHOLE_TEXT, *tickers):
            signs.setdefault(ticker, set()).add(sign)
    return {ticker: each.pop() for ticker, each in signs.items() if len(each) == 1}
