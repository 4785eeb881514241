"""Tells a report of an event from opinion, lists, previews and other weak genres."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from newsjury.events.reading import Genre
from newsjury.reading.happenings import Sighting
from newsjury.reading.phrases import Match, PhraseBook, load_table

COMMENTARY: frozenset[Genre] = frozenset({"opinion", "list", "preview", "recap"})
COMMENTARY_WEIGHT = 0.82
"""For an event that a comment follows, as in "Acme files for bankruptcy: what to know"."""

_BREAKS = frozenset(":;.,|")


class Verdict(NamedTuple):
    genre: Genre
    reported: Sequence[Sighting] = ()
    """The happenings that the headline reports, not merely mentions."""
    commented: bool = False


@cache
def _book() -> tuple[PhraseBook[Genre], tuple[Genre, ...]]:
    table = load_table("cues")["genres"]
    return PhraseBook(table), tuple(table)


def genre_of(tokens: Sequence[str], found: Sequence[Sighting]) -> Verdict:
    book, order = _book()
    cues = sorted(book.find(tokens), key=lambda cue: order.index(cue.key))
    weak = [cue for cue in cues if cue.key != "price_move"]
    reported = [each for each in found if not _is_foreseen(each)]
    for cue in weak:
        if not (reported and _is_afterthought(cue, reported[0], tokens)):
            return Verdict(cue.key)
    if any(each.stage != "background" for each in reported):
        return Verdict("event", reported, commented=bool(weak))
    if len(reported) < len(found):
        return Verdict("preview")
    return Verdict(cues[0].key if cues else "other")


def _is_foreseen(sighting: Sighting) -> bool:
    return sighting.kind.foreseeable and sighting.stage in ("expected", "proposed")


def _is_afterthought(cue: Match[Genre], first: Sighting, tokens: Sequence[str]) -> bool:
    between = tokens[first.match.end : cue.start + 1]
    return cue.key in COMMENTARY and not _BREAKS.isdisjoint(between)
