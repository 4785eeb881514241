"""Tells a report of an event from opinion, lists, previews and other weak genres."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from newsjury.events.reading import Genre
from newsjury.reading.extraction.matches import EventMatch
from newsjury.reading.text.phrases import Match, PhraseBook, load_table, word_set

COMMENTARY: frozenset[Genre] = frozenset({"opinion", "list", "preview", "recap"})
SECOND_HAND = 0.8
"""The weight of an event in a comment ("Acme files for bankruptcy: what to know") or in a report
of the market's day ("Futures slip after hot inflation data")."""

BACKDROP, BACKDROP_FROM = 0.7, 8
"""The weight of a macro event that is only remarked on, or comes in a later clause or this late
among the words."""
POLICY_BACKDROP_FROM = 12
"""A policy is often first told through its victim: "A falls as the US curbs exports"."""

_BREAKS = frozenset(":;.,")


class Verdict(NamedTuple):
    genre: Genre
    reported: Sequence[EventMatch] = ()
    """The happenings that the headline reports, not merely mentions."""
    weight: float = 1.0


@cache
def _books() -> tuple[PhraseBook[Genre], tuple[Genre, ...], PhraseBook[str]]:
    cues = load_table("cues")
    return PhraseBook(cues["genres"]), tuple(cues["genres"]), PhraseBook(cues["framing"])


def genre_of(tokens: Sequence[str], found: Sequence[EventMatch], *, is_official: bool) -> Verdict:
    """An official title is never opinion or promotion, whatever its words."""
    book, order, framing = _books()
    cues = [] if is_official else sorted(book.find(tokens), key=lambda cue: order.index(cue.key))
    weak = [cue for cue in cues if cue.key != "price_move"]
    reported = [each for each in found if not _is_foreseen(each)]
    for cue in weak:
        if not (reported and _is_afterthought(cue, reported[0], tokens)):
            return Verdict(cue.key)
    about_the_market = framing.find(tokens)
    if any(each.stage != "background" for each in reported):
        if all(_is_a_backdrop(each, tokens) for each in reported):
            return Verdict("event", reported, BACKDROP)
        return Verdict("event", reported, SECOND_HAND if weak or about_the_market else 1.0)
    if len(reported) < len(found):
        return Verdict("preview")
    return Verdict("price_move" if cues or about_the_market else "other")


def _is_foreseen(sighting: EventMatch) -> bool:
    return sighting.kind.foreseeable and sighting.stage in ("expected", "proposed")


def _is_a_backdrop(sighting: EventMatch, tokens: Sequence[str]) -> bool:
    before = tokens[: sighting.match.start]
    if sighting.kind.type == "policy_change":
        return len(before) >= POLICY_BACKDROP_FROM
    if sighting.kind.statistic and not _is_a_release(sighting, tokens):
        return True
    is_late = len(before) >= BACKDROP_FROM or not word_set("CAUSE").isdisjoint(before)
    return is_late and sighting.kind.is_public


def _is_a_release(sighting: EventMatch, tokens: Sequence[str]) -> bool:
    """A release has a figure, a period or a plain verb. "Inflation is falling" is a remark."""
    match = sighting.match
    has_a_verb = match.end - match.start == 2 and tokens[match.end - 1].endswith(("s", "ed"))
    return has_a_verb or not word_set("RELEASE").isdisjoint(tokens)


def _is_afterthought(cue: Match[Genre], first: EventMatch, tokens: Sequence[str]) -> bool:
    between = tokens[first.match.end : cue.start + 1]
    return cue.key in COMMENTARY and not _BREAKS.isdisjoint(between)
