"""Exact repeats, which are dropped, and revisions, which are not."""

from typing import NamedTuple

from newsjury.events.item import Item
from newsjury.stories.fingerprints import (
    fingerprints_of,
    headline_fingerprint,
    text_fingerprint,
    version_of,
)
from newsjury.stories.memory import DAY, HORIZON, StoryMemory
from newsjury.stories.story_record import NO_COMPANY, StoryRecord

REPEAT_WINDOW = DAY
MAX_VERSIONS = 50


class Precedent(NamedTuple):
    repeats: StoryRecord | None = None
    revises: StoryRecord | None = None


def by_address(memory: StoryMemory, item: Item) -> Precedent:
    """What an earlier item with the same source id or URL makes of this one."""
    now = item.as_of.timestamp()
    earlier = [
        trace
        for mark in fingerprints_of(item)
        for trace in memory.latest(mark, now - HORIZON, now, MAX_VERSIONS)
    ]
    if not earlier:
        return Precedent()
    newest = max(earlier, key=lambda trace: (trace.version, trace.time, trace.id))
    is_later = item.updated_at and version_of(item) > newest.version
    if is_later and newest.text_fingerprint != text_fingerprint(item):
        return Precedent(revises=newest)
    superseded = version_of(item) < newest.version
    if superseded or any(now - trace.time <= REPEAT_WINDOW for trace in earlier):
        return Precedent(repeats=newest)
    return Precedent()


def by_headline(memory: StoryMemory, item: Item, tickers: set[str]) -> StoryRecord | None:
    """Filings of different companies share a headline, so the companies must agree too."""
    now = item.as_of.timestamp()
    for trace in memory.latest(headline_fingerprint(item), now - REPEAT_WINDOW, now, MAX_VERSIONS):
        if (tickers or {NO_COMPANY}).intersection(trace.tickers):
            return trace
    return None
