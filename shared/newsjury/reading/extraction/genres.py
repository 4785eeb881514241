"""Distinguishes a report of an event from opinion, lists, previews and other weak genres."""

from collections.abc import Sequence
from typing import NamedTuple

from newsjury.events.reading import Genre
from newsjury.reading.extraction.patterns import EventMatch, cue_phrases
from newsjury.reading.table_files import load_table
from newsjury.reading.text.phrases import Match, word_set

COMMENTARY: frozenset[Genre] = frozenset({"opinion", "list", "preview", "recap"})
SECOND_HAND = 0.8
"""The weight of an event in a comment ("Acme files for bankruptcy: what to know") or in a report
of the market's day ("Futures slip after hot inflation data")."""

IN_PASSING, LATE_WORD = 0.7, 8
"""The weight of a macro event that is only remarked on, or that comes in a later clause or from
this word of the headline on."""
LATE_POLICY_WORD = 12
"""The limit for a policy, which often follows its victim: "A falls as the US curbs exports"."""

_GENRES = tuple(load_table("extraction/tables/cues.toml")["genres"])
_BREAKS = frozenset(":;.,")


class Framing(NamedTuple):
    genre: Genre
    reported: Sequence[EventMatch] = ()
    """The events that the headline reports, not merely mentions."""
    weight: float = 1.0


def genre_of(tokens: Sequence[str], found: Sequence[EventMatch], *, is_official: bool) -> Framing:
    """An official title is never opinion or promotion, whatever its words."""
    cues = [] if is_official else cue_phrases("genres").find(tokens)
    cues.sort(key=lambda cue: _GENRES.index(cue.key))
    weak = [cue for cue in cues if cue.key != "price_move"]
    reported = [each for each in found if not _is_previewed(each)]
    for cue in weak:
        if not (reported and _comments_on(cue, reported[0], tokens)):
            return Framing(cue.key)
    about_the_market = cue_phrases("framing").find(tokens)
    if any(each.stage != "background" for each in reported):
        if all(_is_in_passing(each, tokens) for each in reported):
            return Framing("event", reported, IN_PASSING)
        return Framing("event", reported, SECOND_HAND if weak or about_the_market else 1.0)
    if len(reported) < len(found):
        return Framing("preview")
    return Framing("price_move" if cues or about_the_market else "other")


def _is_previewed(event: EventMatch) -> bool:
    return event.pattern.scheduled and event.stage in ("expected", "proposed")


def _is_in_passing(event: EventMatch, tokens: Sequence[str]) -> bool:
    before = tokens[: event.match.start]
    if event.kind.type == "policy_change":
        return len(before) >= LATE_POLICY_WORD
    if event.pattern.statistic and not _is_a_release(event, tokens):
        return True
    is_late = len(before) >= LATE_WORD or not word_set("CAUSE").isdisjoint(before)
    return is_late and event.kind.is_public


def _is_a_release(event: EventMatch, tokens: Sequence[str]) -> bool:
    """A release has a figure, a period or a plain verb. "Inflation is falling" is a remark."""
    match = event.match
    has_a_verb = match.end - match.start == 2 and tokens[match.end - 1].endswith(("s", "ed"))
    return has_a_verb or not word_set("RELEASE").isdisjoint(tokens)


def _comments_on(cue: Match[Genre], first: EventMatch, tokens: Sequence[str]) -> bool:
    between = tokens[first.match.end : cue.start + 1]
    return cue.key in COMMENTARY and not _BREAKS.isdisjoint(between)
