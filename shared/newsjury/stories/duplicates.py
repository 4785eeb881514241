"""Exact repeats, which are dropped, and revisions, which are not."""

from newsjury.events.item import Item
from newsjury.stories.fingerprints import Fingerprints
from newsjury.stories.memory import DAY, HORIZON, StoryMemory
from newsjury.stories.story_record import NO_COMPANY, StoryRecord

REPEAT_WINDOW = DAY
MAX_VERSIONS = 50


def by_address(
    memory: StoryMemory, item: Item, prints: Fingerprints
) -> tuple[StoryRecord | None, bool]:
    """The item with this source id or URL that is repeated or revised, and True if revised."""
    now = item.as_of.timestamp()
    earlier = [
        record
        for address in prints.addresses
        for record in memory.latest(address, now - HORIZON, now, MAX_VERSIONS)
    ]
    if not earlier:
        return None, False
    newest = max(earlier, key=lambda record: (record.fingerprints.version, record.time, record.id))
    old = newest.fingerprints
    if item.updated_at and prints.version > old.version and prints.text != old.text:
        return newest, True
    is_recent = any(now - record.time <= REPEAT_WINDOW for record in earlier)
    return newest if is_recent or prints.version < old.version else None, False


def by_headline(
    memory: StoryMemory, item: Item, prints: Fingerprints, tickers: set[str]
) -> StoryRecord | None:
    """Filings of different companies share a headline, so the companies must agree too."""
    now = item.as_of.timestamp()
    same = memory.latest(prints.headline, now - REPEAT_WINDOW, now, MAX_VERSIONS)
    return next((e for e in same if (tickers or {NO_COMPANY}).intersection(e.tickers)), None)
