"""Story memory: the newest items by `as_of`, with the indexes that keep look-ups short.

Its content depends only on which items it was given, never on their order, so a restart that
reads them back from several partitions rebuilds it exactly.
"""

import heapq
import zlib
from bisect import bisect_left, bisect_right, insort
from collections.abc import Hashable, Iterator
from operator import attrgetter

from newsjury.stories.story_record import StoryRecord

DAY = 86_400.0
HORIZON = 7 * DAY
"""An item is compared only with stories this far before its own `as_of`."""
SKETCH_WORDS = 3

_ORDER = attrgetter("time", "id")
_TIME = attrgetter("time")


class StoryMemory:
    def __init__(self, size: int) -> None:
        self._size = size
        self._records: dict[str, StoryRecord] = {}
        self._oldest_first: list[tuple[float, str]] = []
        self._timelines: dict[Hashable, list[StoryRecord]] = {}
        self._impacts: dict[str, list[float]] = {}
        """By ticker, the ascending impacts that have a timeline."""

    def __contains__(self, item_id: str) -> bool:
        return item_id in self._records

    def has_key(self, key: Hashable) -> bool:
        return key in self._timelines

    def add(self, record: StoryRecord) -> None:
        if record.id in self._records:
            return
        self._records[record.id] = record
        heapq.heappush(self._oldest_first, _ORDER(record))
        for key in _keys(record):
            insort(self._timelines.setdefault(key, []), record, key=_ORDER)
        for ticker, impact in _effects(record):
            impacts = self._impacts.setdefault(ticker, [])
            if impact not in impacts:
                insort(impacts, impact)
        if len(self._records) > self._size:
            self._forget(self._records.pop(heapq.heappop(self._oldest_first)[1]))

    def latest(self, key: Hashable, since: float, until: float, limit: int) -> list[StoryRecord]:
        """Up to `limit` records under this key, from `since` to `until` inclusive, newest first."""
        timeline = self._timelines.get(key)
        if not timeline or timeline[-1].time < since:
            return []
        end = bisect_right(timeline, until, key=_TIME)
        start = bisect_left(timeline, since, max(0, end - limit), end, key=_TIME)
        return timeline[start:end][::-1]

    def strongest(
        self, ticker: str, since: float, until: float, each: int
    ) -> Iterator[StoryRecord]:
        """A ticker's stories by falling impact, with at most the newest `each` at one impact."""
        for impact in reversed(self._impacts.get(ticker, ())):
            if self._timelines[ticker, impact][-1].time >= since:  # Most are older.
                yield from self.latest((ticker, impact), since, until, each)

    def _forget(self, record: StoryRecord) -> None:
        for key in _keys(record):
            del self._timelines[key][0]
            if not self._timelines[key]:
                del self._timelines[key]
        for ticker, impact in _effects(record):
            if (ticker, impact) not in self._timelines:
                self._impacts[ticker].remove(impact)
                if not self._impacts[ticker]:
                    del self._impacts[ticker]


def minhash_keys(record: StoryRecord) -> list[str]:
    """A min-hash sketch: headlines with most words in common almost surely share one of these."""
    sketch = sorted(record.words, key=lambda word: zlib.crc32(word.encode()))[:SKETCH_WORDS]
    return [f"word {ticker} {word}" for ticker in record.tickers[:2] for word in sketch]


def event_key(ticker: str, story: str | None) -> str:
    return f"event {ticker} {story}"


def story_key(story_id: str) -> str:
    return f"story {story_id}"


def coverage_key(ticker: str) -> str:
    return f"about {ticker}"


def _keys(record: StoryRecord) -> set[Hashable]:
    prints = record.fingerprints
    keys: set[Hashable] = {*prints.addresses, prints.headline, *minhash_keys(record)}
    if not record.is_copy:
        keys.add(story_key(record.story_id))
        keys.update(event_key(claim.ticker, claim.story) for claim in record.claims if claim.story)
        keys.update(map(coverage_key, record.tickers))
        keys.update(_effects(record))
    return keys


def _effects(record: StoryRecord) -> set[tuple[str, float]]:
    """A copy repeats a story, so it is neither new coverage nor unpriced news.

    Impacts are rounded down to hundredths, which bounds the timelines of a ticker.
    """
    if record.is_copy:
        return set()
    return {(each.ticker, round(each.impact * 10_000) // 100 / 100) for each in record.effects}
