"""How much each thing that a headline reports matters."""

from collections.abc import Iterable, Sequence

from newsjury.events.reading import Figure, Happening, Stage
from newsjury.reading.extraction.figures import in_dollars, price_move
from newsjury.reading.extraction.matches import EventMatch
from newsjury.reading.taxonomy import authorities, kinds

MAX_HAPPENINGS = 4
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
HUGE_MOVE, HUGE_MOVE_BONUS = 20, 0.09
"""And this one, that a major happening was extraordinary. The bonus is too small to make a
retelling count as a new fact."""
UNKNOWN_PARTY = 0.38
"""For what befalls a company or person that is not in the directory."""
NO_AUTHORITY = 0.8
"""For a policy that the headline puts down to nobody."""
PRESUMED_PARTY = 0.8
"""For a company that only a tag or the body suggests. Providers tag generously."""


def weighed(
    found: Iterable[EventMatch], figures: Sequence[Figure], authority: str | None, weight: float
) -> tuple[Happening, ...]:
    """Strongest first, without those that a stronger one already tells."""
    happenings = (_weigh(each, figures, authority, weight) for each in found)
    ranked = sorted(happenings, key=lambda happening: -happening.impact)
    kept: list[Happening] = []
    for happening in ranked:
        if not any(_tells(stronger, happening) for stronger in kept):
            kept.append(happening)
    return tuple(kept[:MAX_HAPPENINGS])


def _weigh(
    sighting: EventMatch, figures: Sequence[Figure], authority: str | None, weight: float
) -> Happening:
    kind = sighting.kind
    stage: Stage = "proposed" if sighting.stage == "expected" else sighting.stage
    impact = kind.impact
    if kind.sized:
        dollars = max(map(in_dollars, figures), default=0.0)
        impact += next((bonus for least, bonus in SIZES if dollars >= least), 0.0)
    if kind.story and impact < MAJOR and price_move(figures) >= SHARP_MOVE:
        impact = min(MAJOR, impact + SHARP_MOVE_BONUS)
    elif kind.story and price_move(figures) >= HUGE_MOVE:
        impact = min(1.0, impact + HUGE_MOVE_BONUS)
    if authority and kind.is_public and kind.type != "geopolitical" and not sighting.tickers:
        impact *= authorities()[authority].reach
    if kind.type == "policy_change" and not authority:
        impact *= NO_AUTHORITY
    if not (kind.is_public or sighting.tickers):
        impact *= UNKNOWN_PARTY
    elif sighting.is_presumed and not kind.is_public:
        impact *= PRESUMED_PARTY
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
    if other.minor and set(weaker.tickers) <= set(stronger.tickers):
        return True
    return (
        one.story is not None
        and (one.story, one.type) == (other.story, other.type)
        and set(weaker.tickers) <= set(stronger.tickers)
        and stronger.sign * weaker.sign >= 0
    )
