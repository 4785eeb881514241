"""Finds what a headline reports, to whom it happened and how much it matters."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from newsjury.events.reading import Figure, Happening, Stage
from newsjury.reading.catalogue import Kind, authorities, kinds
from newsjury.reading.figures import in_dollars
from newsjury.reading.phrases import Match, PhraseBook
from newsjury.reading.roles import Cast, befallen
from newsjury.reading.stages import PRECEDENCE, Cue, stage_cues, stage_of

MOST_HAPPENINGS = 4
STAGES: dict[Stage, tuple[float, float]] = {
    "done": (1.0, 1),
    "proposed": (0.9, 1),
    "lifted": (0.92, -1),
    "denied": (0.5, 0),
    "background": (0.45, 1),
}
"""What each stage multiplies the impact and the sign by."""
SIZES = ((1e10, 0.28), (1e9, 0.18), (1e8, 0.0), (1e5, -0.1))
"""From this many dollars, this much is added to the impact of a sized kind."""
SHARP_MOVE, SHARP_MOVE_BONUS = 10, 0.12
"""A share-price move of this many percent shows that a moderate happening was not moderate."""
MAJOR = 0.8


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


def sightings(cast: Cast, figures: Sequence[Figure], names_a_bank: bool) -> list[Sighting]:
    """One for each kind and set of companies, in the order of the text."""
    tokens = cast.words.tokens
    matches = [
        match
        for match in _book().find(tokens)
        if _applies(match, cast, figures, names_a_bank=names_a_bank)
    ]
    cues = stage_cues(tokens) if matches else ()
    found: dict[tuple[str, tuple[str, ...]], Sighting] = {}
    for match in _tightest(matches):
        kind = kinds()[match.key]
        about_economy = kind.type == "macro_event"
        tickers = () if about_economy else befallen(cast, match, kind.role)
        new = Sighting(match, stage_of(match, kind, tokens, cues), tickers)
        old = found.setdefault((match.key, tickers), new)
        if _telling(new.stage) < _telling(old.stage):
            found[match.key, tickers] = new
    return _in_context(list(found.values()))


def weighed(
    found: Iterable[Sighting], figures: Sequence[Figure], authority: str | None, weight: float
) -> tuple[Happening, ...]:
    """Strongest first, without those that a stronger one of the same story already tells."""
    happenings = (_weigh(each, figures, authority, weight) for each in found)
    ranked = sorted(happenings, key=lambda happening: -happening.impact)
    kept: list[Happening] = []
    for happening in ranked:
        if not any(_tells(stronger, happening) for stronger in kept):
            kept.append(happening)
    return tuple(kept[:MOST_HAPPENINGS])


def price_move(figures: Iterable[Figure]) -> float:
    return max((abs(each.value) for each in figures if each.name == "price_move"), default=0.0)


def _applies(
    match: Match[str], cast: Cast, figures: Sequence[Figure], *, names_a_bank: bool
) -> bool:
    kind = kinds()[match.key]
    if (kind.central_bank or kind.statistic) and any(at < match.end for at in cast.at):
        return False
    return (names_a_bank or not kind.central_bank) and price_move(figures) >= kind.least_move


def _tightest(matches: Sequence[Match[str]]) -> list[Match[str]]:
    """In "cost cuts help it beat forecasts", the forecasts are beaten and not cut."""
    return [
        match
        for match in matches
        if kinds()[match.key].type != "guidance"
        or not any(
            other.end == match.end and other.start > match.start and other.key != match.key
            for other in matches
        )
    ]


def _telling(stage: Cue) -> int:
    """Of two phrases for one thing, the one that caught a qualifier knows more."""
    return len(PRECEDENCE) if stage == "background" else PRECEDENCE.index(stage)


def _in_context(found: list[Sighting]) -> list[Sighting]:
    if any(each.kind.is_public for each in found):
        found = [each for each in found if each.kind.is_public or each.tickers]
    if any(not each.kind.least_move for each in found):
        found = [each for each in found if not each.kind.least_move]
    if found and found[0].kind.type in ("analyst_action", "insider_trade"):
        # What follows is the analyst's reason, and older than the call.
        return [
            each if each.kind.type == found[0].kind.type else each._replace(stage="background")
            for each in found
        ]
    return found


def _weigh(
    sighting: Sighting, figures: Sequence[Figure], authority: str | None, weight: float
) -> Happening:
    kind = sighting.kind
    stage: Stage = "proposed" if sighting.stage == "expected" else sighting.stage
    impact = kind.impact
    if kind.sized:
        dollars = max(map(in_dollars, figures), default=0.0)
        impact += next((bonus for least, bonus in SIZES if dollars >= least), 0.0)
    if kind.story and impact < MAJOR and price_move(figures) >= SHARP_MOVE:
        impact = min(MAJOR, impact + SHARP_MOVE_BONUS)
    if authority and kind.is_public and kind.type != "geopolitical" and not sighting.tickers:
        impact *= authorities()[authority].reach
    certainty, turn = STAGES[stage]
    return Happening(
        name=sighting.match.key,
        stage=stage,
        sign=kind.sign * turn + 0.0,
        impact=round(impact * certainty * weight, 4),
        tickers=sighting.tickers,
    )


def _tells(stronger: Happening, weaker: Happening) -> bool:
    one, other = kinds()[stronger.name], kinds()[weaker.name]
    return (
        one.story is not None
        and (one.story, one.type) == (other.story, other.type)
        and set(weaker.tickers) <= set(stronger.tickers)
        and stronger.sign * weaker.sign >= 0
    )
