"""Exact repeats, which are dropped, and revisions, which are not."""

from typing import NamedTuple

from newsjury.events.item import Item
from newsjury.stories.fingerprints import headline_mark, marks_of, text_mark, version_of
from newsjury.stories.memory import DAY, HORIZON, StoryMemory
from newsjury.stories.story_record import NO_COMPANY, Trace

REPEAT_WINDOW = DAY
MOST_VERSIONS = 50


class Precedent(NamedTuple):
    repeats: Trace | None = None
    revises: Trace | None = None


def by_address(memory: StoryMemory, item: Item) -> Precedent:
    """What an earlier item with the same source id or URL makes of this one."""
    now = item.as_of.timestamp()
    earlier = [
        trace
        for mark in marks_of(item)
        for trace in memory.latest(mark, now - HORIZON, now, MOST_VERSIONS)
    ]
    if not earlier:
        return Precedent()
    newest = max(earlier, key=lambda trace: (trace.version, trace.time, trace.id))
    is_later = item.updated_at and version_of(item) > newest.version
    if is_later and newest.text_mark != text_mark(item):
        return Precedent(revises=newest)
    superseded = version_of(item) < newest.version
    if superseded or any(now - trace.time <= REPEAT_WINDOW for trace in earlier):
        return Precedent(repeats=newest)
    return Precedent()


def by_headline(memory: StoryMemory, item: Item, tickers: set[str]) -> Trace | None:
    """Filings of different companies share a headline, so the companies must agree too."""
    now = item.as_of.timestamp()
    for trace in memory.latest(headline_mark(item), now - REPEAT_WINDOW, now, MOST_VERSIONS):
        if (tickers or {NO_COMPANY}).intersection(trace.tickers):
            return trace
    return None
