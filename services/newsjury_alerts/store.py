"""The compacted `deliveries` topic: alerts that wait, notes, and the progress on `signals`.

An alert waits as a record under `pending/`, and is sent because that record is read. So putting
a dead letter's value back under its key, as `dead-letters retry` does, sends the alert again.
"""

from collections.abc import Mapping
from typing import NamedTuple

import structlog
from pydantic import Field, NonNegativeInt, ValidationError

from newsjury.errors import describe
from newsjury.events.base import Event
from newsjury.runtime.event_log.port import Outgoing, Partition, Record, append
from newsjury.runtime.event_log.scan import latest_records
from newsjury.runtime.service.context import Context
from newsjury_alerts.alert import Alert
from newsjury_alerts.history import NOTE_TYPES, Note, Notes

PENDING_PREFIX = b"pending/"
PROGRESS_KEY = b"progress"

logger = structlog.get_logger()


class Delivery(Event):
    destination: str
    alert: Alert

    def record(self, topic: str) -> Outgoing:
        key = PENDING_PREFIX + f"{self.destination}/{self.alert.signal_id}".encode()
        return Outgoing(topic, key, self.encode())


class Progress(Event):
    offsets: dict[int, NonNegativeInt] = Field(default_factory=dict)
    """The next offset to read, for each partition of `signals`."""


class Restored(NamedTuple):
    pending: list[Record]
    notes: Notes
    signal_offsets: dict[Partition, int]
    delivery_offsets: dict[Partition, int]
    """Where to read on, for alerts that are queued later."""


def is_pending(record: Record) -> bool:
    return bool(record.value and record.key and record.key.startswith(PENDING_PREFIX))


def note_records(topic: str, notes: Notes) -> list[Outgoing]:
    changes = notes.take_changes().items()
    return [Outgoing(topic, key.encode(), note.encode() if note else None) for key, note in changes]


def progress_record(topic: str, offsets: Mapping[Partition, int]) -> Outgoing:
    progress = Progress(offsets={partition.number: at for partition, at in offsets.items()})
    return Outgoing(topic, PROGRESS_KEY, progress.encode())


async def settle(context: Context, pending: Record, undeliverable: str | None = None) -> None:
    """Ends an alert's wait. If there is a reason why it failed, its letter is made safe first."""
    if undeliverable:
        await append(context.log, [context.dead_letter("alerts", pending, undeliverable)])
    await append(context.log, [Outgoing(pending.partition.topic, pending.key, None)])


async def restore(context: Context) -> Restored:
    log, topics = context.log, context.topics
    ends = await log.ends(await log.partitions(topics.deliveries))
    pending, notes, progress = [], list[tuple[str, Note]](), Progress()
    for key, record in (await latest_records(log, topics.deliveries)).items():
        name = key.decode(errors="replace")
        try:
            if is_pending(record):
                pending.append(record)
            elif key == PROGRESS_KEY:
                progress = Progress.model_validate_json(record.value)
            elif note_type := NOTE_TYPES.get(name.partition("/")[0]):
                notes.append((name, note_type.model_validate_json(record.value)))
        except ValidationError as error:
            logger.warning("skipped a stored record", offset=record.offset, reason=describe(error))
    starts = await log.starts(await log.partitions(topics.signals))
    offsets = {p: max(start, progress.offsets.get(p.number, 0)) for p, start in starts.items()}
    return Restored(pending, Notes(notes), offsets, ends)
