"""The book on the compacted `ledger` topic."""

import datetime as dt

import structlog
from pydantic import Field, NonNegativeInt, ValidationError

from newsjury.errors import describe
from newsjury.events.base import Event
from newsjury.runtime.event_log.port import Outgoing
from newsjury.runtime.event_log.scan import latest_records
from newsjury.runtime.service.context import Context
from newsjury_ledger.book import BEFORE_ANY_BAR
from newsjury_ledger.entries import Entry

ENTRY_PREFIX = b"entry/"
PROGRESS_KEY = b"progress"

logger = structlog.get_logger()


class Progress(Event):
    """Follows the entries that it covers, on the same partition, so it never runs ahead of them."""

    offsets: dict[int, NonNegativeInt] = Field(default_factory=dict)
    """The next offset to read, for each partition of `signals`."""
    forgotten_until: dt.date = BEFORE_ANY_BAR


class StoredEntry(Event):
    entry: Entry


def saving(topic: str, entry: Entry) -> Outgoing:
    return Outgoing(topic, _key(entry), StoredEntry(entry=entry).encode())


def deleting(topic: str, entry: Entry) -> Outgoing:
    return Outgoing(topic, _key(entry), None)


async def restore(context: Context) -> tuple[list[Entry], Progress]:
    entries: dict[bytes, Entry] = {}
    progress = Progress()
    for key, record in (await latest_records(context.log, context.topics.ledger)).items():
        try:
            if key == PROGRESS_KEY:
                progress = Progress.model_validate_json(record.value)
            elif key.startswith(ENTRY_PREFIX):
                entries[key] = StoredEntry.model_validate_json(record.value).entry
        except ValidationError as error:
            logger.warning("skipped a ledger record", offset=record.offset, reason=describe(error))
    return list(entries.values()), progress


def _key(entry: Entry) -> bytes:
    return ENTRY_PREFIX + f"{entry.ticker}/{entry.session}".encode()
