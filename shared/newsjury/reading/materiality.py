"""How much each event that a headline reports matters."""

from collections.abc import Sequence

from newsjury.events.reading import Figure, Happening, Stage
from newsjury.numbers import band
from newsjury.reading.extractor import Extraction, FoundEvent
from newsjury.reading.figures import in_dollars, price_move
from newsjury.reading.table_files import load_table
from newsjury.reading.taxonomy import KINDS

IMPACTS = load_table("tables/impacts.toml")
MAX_EVENTS = 4
STAGES: dict[Stage, tuple[float, float]] = {
    "done": (1.0, 1),
    "proposed": (0.9, 1),
    "lifted": (0.92, -1),
    "denied": (0.5, 0),
    "background": (0.45, 1),
}
"""What each stage multiplies an event's impact and sign by."""
AMOUNT_BONUSES = ((1e10, 0.28), (1e9, 0.18), (1e8, 0.0), (1e5, -0.1))
"""From this many dollars, this much is added to the impact of a kind that scales by amount."""
MAJOR_IMPACT = 0.8
SHARP_MOVE_PCT, SHARP_MOVE_BONUS = 10, 0.12
"""A price move of this many percent raises a moderate event's impact, up to `MAJOR_IMPACT`."""
HUGE_MOVE_PCT, HUGE_MOVE_BONUS = 20, 0.09
"""A price move of this many percent raises a major event's impact. The bonus is too small to make
a repeated report count as a new fact."""
UNKNOWN_COMPANY = 0.38
"""Scales the impact of an event at a company that is not in the directory."""
PRESUMED_COMPANY = 0.8
"""Scales the impact where only a tag or the body suggests the company. Providers tag loosely."""
NO_AUTHORITY = 0.8
"""Scales the impact of a policy that the headline attributes to no authority."""


def weighed(
    extraction: Extraction, figures: Sequence[Figure], presumed: set[str]
) -> tuple[Happening, ...]:
    """The events, strongest first, without those that a stronger one already covers."""
    events = (_weigh(each, extraction, figures, presumed) for each in extraction.events)
    kept: list[Happening] = []
    for event in sorted(events, key=lambda event: -event.impact):
        if not any(_covers(stronger, event) for stronger in kept):
            kept.append(event)
    return tuple(kept[:MAX_EVENTS])


def _weigh(
    event: FoundEvent, extraction: Extraction, figures: Sequence[Figure], presumed: set[str]
) -> Happening:
    kind, impact = KINDS[event.name], IMPACTS["base"][event.name]
    if event.name in IMPACTS["scaled_by_amount"]:
        dollars = max(map(in_dollars, figures), default=0.0)
        impact += band(dollars, AMOUNT_BONUSES, 0.0)
    if kind.story and impact < MAJOR_IMPACT and price_move(figures) >= SHARP_MOVE_PCT:
        impact = min(MAJOR_IMPACT, impact + SHARP_MOVE_BONUS)
    elif kind.story and price_move(figures) >= HUGE_MOVE_PCT:
        impact = min(1.0, impact + HUGE_MOVE_BONUS)
    if kind.is_public and kind.type != "geopolitical" and not event.tickers:
        impact *= IMPACTS["reach"].get(extraction.authority, 1.0)
    if kind.type == "policy_change" and not extraction.authority:
        impact *= NO_AUTHORITY
    if not (kind.is_public or event.tickers):
        impact *= UNKNOWN_COMPANY
    elif not (kind.is_public or presumed.isdisjoint(event.tickers)):
        impact *= PRESUMED_COMPANY
    impact_factor, sign_factor = STAGES[event.stage]
    impact = round(impact * impact_factor * extraction.weight, 4)
    return Happening(**event._asdict(), sign=kind.sign * sign_factor + 0.0, impact=impact)


def _covers(stronger: Happening, weaker: Happening) -> bool:
    one, other = KINDS[stronger.name], KINDS[weaker.name]
    same_story = one.story is not None and (one.story, one.type) == (other.story, other.type)
    return set(weaker.tickers) <= set(stronger.tickers) and (
        weaker.name in IMPACTS["minor"] or (same_story and stronger.sign * weaker.sign >= 0)
    )
