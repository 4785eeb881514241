"""Finds what a headline reports, at what stage, and to whom it happened."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from newsjury.events.reading import Figure
from newsjury.reading.catalogue import Kind, kinds
from newsjury.reading.figures import price_move
from newsjury.reading.official import Issuer
from newsjury.reading.phrases import Match, PhraseBook, word_set
from newsjury.reading.roles import Cast, an_analyst_acts, befallen
from newsjury.reading.stages import PRECEDENCE, Cue, stage_cues, stage_of

MOST_MATCHES = 24
"""No headline has more, and each is compared with every other."""


class Sighting(NamedTuple):
    """A kind of happening at a place in the headline."""

    match: Match[str]
    stage: Cue
    tickers: tuple[str, ...]

    @property
    def kind(self) -> Kind:
        return kinds()[self.match.key]


@cache
def _book() -> PhraseBook[str]:
    return PhraseBook({name: kind.phrases for name, kind in kinds().items()})


def sightings(
    cast: Cast, figures: Sequence[Figure], *, names_a_bank: bool, issuer: Issuer | None = None
) -> list[Sighting]:
    """One for each kind and set of companies, in the order of the text."""
    tokens = cast.words.tokens
    matches = [
        match
        for match in _book().find(tokens)
        if _applies(match, cast, figures, names_a_bank=names_a_bank)
    ][:MOST_MATCHES]
    cues = stage_cues(tokens) if matches else ()
    found: dict[tuple[str, tuple[str, ...]], Sighting] = {}
    for match in matches:
        if any(_displaces(other, match, tokens) for other in matches):
            continue
        match = _as_opinion(match, cast)
        kind = kinds()[match.key]
        tickers = () if kind.type == "macro_event" else befallen(cast, match, kind.role)
        stage = (issuer and issuer.stage) or stage_of(match, kind, tokens, cues)
        new = Sighting(match, stage, tickers)
        old = found.setdefault((match.key, tickers), new)
        if _telling(new.stage) < _telling(old.stage):
            found[match.key, tickers] = new
    return _in_context(list(found.values()), cast)


def _applies(
    match: Match[str], cast: Cast, figures: Sequence[Figure], *, names_a_bank: bool
) -> bool:
    kind = kinds()[match.key]
    if (kind.central_bank or kind.statistic) and any(at < match.end for at in cast.at):
        return False
    return (names_a_bank or not kind.central_bank) and price_move(figures) >= kind.least_move


def _displaces(other: Match[str], match: Match[str], tokens: Sequence[str]) -> bool:
    """Of results and outlook that end in the same word, only one is usually meant."""
    types = kinds()[other.key].type, kinds()[match.key].type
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


def _as_opinion(match: Match[str], cast: Cast) -> Match[str]:
    """An outlook that an analyst raises is the analyst's, not the company's guidance."""
    instead = kinds()[match.key].by_analyst
    return match._replace(key=instead) if instead and an_analyst_acts(cast, match) else match


def _telling(stage: Cue) -> int:
    """Of two phrases for one thing, the one that caught a qualifier knows more."""
    return len(PRECEDENCE) if stage == "background" else PRECEDENCE.index(stage)


def _in_context(found: list[Sighting], cast: Cast) -> list[Sighting]:
    if any(each.kind.is_public for each in found):
        # "GDP tops forecasts" is worded like results, but no company in the headline had them.
        found = [each for each in found if each.kind.is_public or (each.tickers and cast.at)]
    if any(not each.kind.least_move and each.tickers for each in found):
        found = [each for each in found if not each.kind.least_move]
    if found and found[0].kind.type in ("analyst_action", "insider_trade"):
        # What follows is the analyst's reason, and older than the call.
        return [
            each if each.kind.type == found[0].kind.type else each._replace(stage="background")
            for each in found
        ]
    return found
