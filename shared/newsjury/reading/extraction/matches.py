"""Finds what a headline reports, at what stage, and to whom it happened."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from newsjury.events.reading import Figure
from newsjury.reading.extraction.figures import gap_to_estimate, price_move
from newsjury.reading.extraction.roles import Cast, an_analyst_acts, befallen
from newsjury.reading.extraction.stages import PRECEDENCE, Cue, stage_cues, stage_of
from newsjury.reading.linking import SUBJECT_RELEVANCE
from newsjury.reading.official import Issuer
from newsjury.reading.taxonomy import EventKind, kinds
from newsjury.reading.text.phrases import Match, PhraseBook, word_set

MAX_MATCHES = 24
"""No headline has more, and each is compared with every other."""


class EventMatch(NamedTuple):
    """A kind of happening at a place in the headline."""

    match: Match[str]
    stage: Cue
    tickers: tuple[str, ...]
    is_presumed: bool = False
    """Its companies are known by name, yet the headline does not name them."""

    @property
    def kind(self) -> EventKind:
        return kinds()[self.match.key]


@cache
def _book() -> PhraseBook[str]:
    return PhraseBook({name: kind.phrases for name, kind in kinds().items()})


def sightings(
    cast: Cast, figures: Sequence[Figure], *, names_a_bank: bool, issuer: Issuer | None = None
) -> list[EventMatch]:
    """One for each kind and set of companies, in the order of the text."""
    tokens = cast.words.tokens
    matches = [
        match
        for match in _book().find(tokens)
        if _applies(match, cast, figures, names_a_bank=names_a_bank)
    ][:MAX_MATCHES]
    if not matches:
        return []
    cues = stage_cues(tokens)
    found: dict[tuple[str, tuple[str, ...]], EventMatch] = {}
    for match in matches:
        if any(_displaces(other, match, tokens) for other in matches):
            continue
        match = _refined(match, cast, figures)
        kind = kinds()[match.key]
        tickers = () if kind.type == "macro_event" else befallen(cast, match, kind.role)
        if kind.type == "geopolitical" and not cast.at:
            tickers = ()  # A war does not befall the company that its report is filed under.
        stage = (issuer and issuer.stage) or stage_of(match, kind, tokens, cues)
        new = EventMatch(match, stage, tickers, is_presumed=not cast.presumed.isdisjoint(tickers))
        old = found.setdefault((match.key, tickers), new)
        if _telling(new.stage) < _telling(old.stage):
            found[match.key, tickers] = new
    kept = _without_misreadings(list(found.values()), cast)
    return [
        each._replace(stage="background") if _is_a_reason(each, kept[0], tokens) else each
        for each in kept
    ]


def _applies(
    match: Match[str], cast: Cast, figures: Sequence[Figure], *, names_a_bank: bool
) -> bool:
    kind = kinds()[match.key]
    if (kind.central_bank or kind.statistic) and any(
        at < match.end and link.relevance >= SUBJECT_RELEVANCE for at, link in cast.at.items()
    ):
        return False
    if kind.type == "guidance":
        words = cast.words.tokens[match.start : match.end]
        if word_set("OWN").isdisjoint(words) and not word_set("ECONOMY").isdisjoint(words):
            return False
    return (names_a_bank or not kind.central_bank) and price_move(figures) >= kind.least_move


def _displaces(other: Match[str], match: Match[str], tokens: Sequence[str]) -> bool:
    """Where results and outlook are read from the same words, only one is usually meant."""
    types = kinds()[other.key].type, kinds()[match.key].type
    is_foretold = tokens[other.start + 1] in word_set("GUIDES") and match.start <= other.end
    if types == ("guidance", "earnings") and is_foretold and other.start < match.start:
        return True  # "A sees revenue of 5 against 4 expected" is no result.
    if other.end != match.end:
        return False
    if types == ("guidance", "earnings") and tokens[other.start] in word_set("OUTLOOK GUIDES"):
        # "Guidance tops estimates" says nothing of results; "results, guidance top" does.
        before = tokens[max(0, other.start - 2) : other.start]
        listed = before[0] in word_set("METRIC") and before[-1] in (",", "and")
        return other.start <= match.start and not listed
    # In "cost cuts help it beat forecasts", the forecasts are beaten and not cut.
    return (
        types[1] == "guidance" != types[0]
        and other.start > match.start
        and tokens[match.start] not in word_set("OUTLOOK GUIDES")
    )


def _refined(match: Match[str], cast: Cast, figures: Sequence[Figure]) -> Match[str]:
    """An outlook that an analyst raises is not the company's, and bare figures can show a miss."""
    kind = kinds()[match.key]
    if kind.by_analyst and an_analyst_acts(cast, match):
        return match._replace(key=kind.by_analyst)
    if kind.against_estimate and (gap := gap_to_estimate(figures)):
        above, below = kind.against_estimate
        return match._replace(key=above if gap > 0 else below)
    return match


def _telling(stage: Cue) -> int:
    """Of two phrases for one thing, the one that caught a qualifier knows more."""
    return len(PRECEDENCE) if stage == "background" else PRECEDENCE.index(stage)


def _without_misreadings(found: list[EventMatch], cast: Cast) -> list[EventMatch]:
    if any(each.kind.is_public for each in found):
        # "GDP tops forecasts" is worded like results, but no company in the headline had them.
        found = [each for each in found if each.kind.is_public or (each.tickers and cast.at)]
    if any(not each.kind.least_move and each.tickers for each in found):
        found = [e for e in found if not e.kind.least_move and (e.tickers or e.kind.is_public)]
    undone = {each.kind.story for each in found if each.kind.overrules}
    return [each for each in found if each.kind.overrules or each.kind.story not in undone]


def _is_a_reason(sighting: EventMatch, first: EventMatch, tokens: Sequence[str]) -> bool:
    """What a bank or an analyst cites is older than the call, and so is what follows "after"."""
    kind, lead = sighting.kind, first.kind
    if lead.central_bank:
        return not kind.central_bank
    if lead.type in ("analyst_action", "insider_trade"):
        return kind.type != lead.type
    follows = "after" in tokens[first.match.end : sighting.match.start]
    return follows and kind.story != lead.story and not lead.least_move
