"""What story memory keeps of an item. All of it is derived from the item alone."""

import datetime as dt
import sys
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from newsjury.events.base import LinkType
from newsjury.events.item import CoveredStory, Item
from newsjury.events.reading import Reading
from newsjury.reading.taxonomy import AUTHORITIES, kind_of
from newsjury.reading.text.headline import bare, directions_in
from newsjury.stories.fingerprints import Fingerprints
from newsjury.text import shortened

NO_COMPANY = ""
"""Stands in for a ticker in stories about the economy at large."""
MIN_KEPT_EFFECT = 0.35
"""A weaker effect on a company that the story does not name is not remembered."""
HEADLINE_CHARS, URL_CHARS, SOURCE_CHARS = 160, 300, 60


class Claim(NamedTuple):
    """One thing that a story says happened to one company."""

    ticker: str
    story: str | None
    aspect: str
    """The signal type: results and outlook are two aspects of one story."""
    sign: int
    stage: str
    impact: float


class Effect(NamedTuple):
    ticker: str
    impact: float
    direction: float
    link_type: LinkType


@dataclass(frozen=True, slots=True, eq=False)
class StoryRecord:
    id: str
    story_id: str
    as_of: dt.datetime
    time: float
    """`as_of` as a Unix time."""
    fingerprints: Fingerprints
    is_copy: bool
    tickers: tuple[str, ...]
    region: str | None
    claims: tuple[Claim, ...]
    figures: tuple[tuple[str, float], ...]
    words: tuple[str, ...]
    """The item's tickers and keywords."""
    directions: tuple[str, ...]
    """Which of rise, fall and negation the headline has."""
    effects: tuple[Effect, ...]
    headline: str
    source: str | None
    url: str | None
    confidence: float


@lru_cache(maxsize=4_096)
def covered_story(record: StoryRecord, ticker: str) -> CoveredStory:
    """Cached, because one story is stamped on every later item about the ticker."""
    effect = next(each for each in record.effects if each.ticker == ticker)
    return CoveredStory(
        story_id=record.story_id,
        as_of=record.as_of,
        headline=record.headline,
        source=record.source,
        url=record.url,
        tone=effect.direction,
        confidence=record.confidence,
        impact=effect.impact,
        link_type=effect.link_type,
    )


def story_record(item: Item, reading: Reading, fingerprints: Fingerprints) -> StoryRecord:
    headline = bare(item.headline, item.source)
    tickers = tuple(each.ticker for each in reading.mentions if each.impact)
    authority = AUTHORITIES.get(reading.authority or "")
    return StoryRecord(
        id=item.id,
        story_id=item.story_id,
        as_of=item.as_of,
        time=item.as_of.timestamp(),
        fingerprints=fingerprints,
        is_copy="copy" in item.flags,
        tickers=tickers or (NO_COMPANY,),
        region=authority.region if authority else None,
        claims=_claims(reading),
        figures=tuple((e.name, e.value) for e in reading.figures if e.name != "price_move"),
        words=tuple(map(sys.intern, (*tickers, *reading.keywords))),
        directions=directions_in(headline),
        effects=tuple(
            Effect(sys.intern(each.ticker), each.impact_score, each.direction, each.link_type)
            for each in item.effects
            if each.link_type == "direct" or each.impact_score >= MIN_KEPT_EFFECT
        ),
        headline=shortened(headline, HEADLINE_CHARS),
        source=item.source and shortened(item.source, SOURCE_CHARS),
        url=item.url if len(item.url or "") <= URL_CHARS else None,
        confidence=reading.confidence,
    )


def _claims(reading: Reading) -> tuple[Claim, ...]:
    has_company, claims = any(each.impact for each in reading.mentions), []
    for event in (each for each in reading.happenings if each.stage != "background"):
        kind, sign = kind_of(event.name), (event.sign > 0) - (event.sign < 0)
        at_large = (NO_COMPANY,) if kind.is_public or not has_company else ()
        for ticker in event.tickers or at_large:
            claims.append(Claim(ticker, kind.story, kind.type, sign, event.stage, event.impact))
    return tuple(claims)
