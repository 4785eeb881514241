"""Exact repeats, which are dropped, and revisions, which are not."""

from typing import NamedTuple

from newsjury.events.item import Item
from newsjury.stories import fingerprints
from newsjury.stories.memory import DAY, HORIZON, StoryMemory
from newsjury.stories.story_record import NO_COMPANY, StoryRecord

REPEAT_WINDOW = DAY
MAX_VERSIONS = 50


class EarlierItem(NamedTuple):
    repeats: StoryRecord | None = None
    revises: StoryRecord | None = None


def by_address(memory: StoryMemory, item: Item) -> EarlierItem:
    """The earlier item with the same source id or URL that this one repeats or revises."""
    now = item.as_of.timestamp()
    earlier = [
        record
        for fingerprint in fingerprints.of_address(item)
        for record in memory.latest(fingerprint, now - HORIZON, now, MAX_VERSIONS)
    ]
    if not earlier:
        return EarlierItem()
    newest = max(earlier, key=lambda record: (record.version, record.time, record.id))
    is_later = item.updated_at and fingerprints.version_of(item) > newest.version
    if is_later and newest.text_fingerprint != fingerprints.of_text(item):
        return EarlierItem(revises=newest)
    superseded = fingerprints.version_of(item) < newest.version
    if superseded or any(now - record.time <= REPEAT_WINDOW for record in earlier):
        return EarlierItem(repeats=newest)
    return EarlierItem()


def by_headline(memory: StoryMemory, item: Item, tickers: set[str]) -> StoryRecord | None:
    """Filings of different companies share a headline, so the companies must agree too."""
    now = item.as_of.timestamp()
    same = memory.latest(fingerprints.of_headline(item), now - REPEAT_WINDOW, now, MAX_VERSIONS)
    return next((e for e in same if (tickers or {NO_COMPANY}).intersection(e.tickers)), None)
