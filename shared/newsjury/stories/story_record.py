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
from newsjury.stories.fingerprints import (
    fingerprints_of,
    headline_fingerprint,
    text_fingerprint,
    version_of,
)
from newsjury.text import shortened

NO_COMPANY = ""
"""Stands in for a ticker in stories about the economy at large."""
MIN_KEPT_EFFECT = 0.35
"""A weaker effect on a company that the story does not name is not worth its memory."""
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
    marks: tuple[str, ...]
    """Hashes of the source's id and of the canonical URL."""
    headline_fingerprint: str
    text_fingerprint: str
    version: float
    """When the text was last updated, as a Unix time."""
    is_copy: bool
    tickers: tuple[str, ...]
    region: str | None
    claims: tuple[Claim, ...]
    figures: tuple[tuple[str, float], ...]
    words: tuple[str, ...]
    """Its tickers and keywords."""
    directions: tuple[str, ...]
    """Which of rise, fall and negation the headline has."""
    effects: tuple[Effect, ...]
    headline: str
    source: str | None
    url: str | None
    confidence: float


@lru_cache(maxsize=4_096)
def covering(trace: StoryRecord, ticker: str) -> CoveredStory:
    """Cached, because one story is stamped on every later item about the ticker."""
    effect = next(each for each in trace.effects if each.ticker == ticker)
    return CoveredStory(
        story_id=trace.story_id,
        as_of=trace.as_of,
        headline=trace.headline,
        source=trace.source,
        url=trace.url,
        tone=effect.direction,
        confidence=trace.confidence,
        impact=effect.impact,
        link_type=effect.link_type,
    )


def story_record(item: Item, reading: Reading) -> StoryRecord:
    headline = bare(item.headline, item.source)
    tickers = tuple(each.ticker for each in reading.mentions if each.impact)
    authority = AUTHORITIES.get(reading.authority or "")
    return StoryRecord(
        id=item.id,
        story_id=item.story_id,
        as_of=item.as_of,
        time=item.as_of.timestamp(),
        marks=fingerprints_of(item),
        headline_fingerprint=headline_fingerprint(item),
        text_fingerprint=text_fingerprint(item),
        version=version_of(item),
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
    has_company = any(each.impact for each in reading.mentions)
    return tuple(
        Claim(
            ticker,
            kind.story,
            kind.type,
            (each.sign > 0) - (each.sign < 0),
            each.stage,
            each.impact,
        )
        for each in reading.happenings
        if each.stage != "background" and (kind := kind_of(each.name))
        for ticker in each.tickers or ((NO_COMPANY,) if kind.is_public or not has_company else ())
    )
