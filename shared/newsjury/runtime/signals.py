"""Follows the `signals` topic without a consumer group, and drops duplicates."""

import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cachetools import FIFOCache
from pydantic import ValidationError

from newsjury.events.signal import Signal
from newsjury.runtime.event_log.port import Log, Partition, Reader, Record
from newsjury.runtime.event_log.scan import TIMEOUT_SECONDS

MAX_SEEN_IDS = 100_000
"""How many signal ids are remembered. A duplicate follows its original within seconds."""
MIN_WAIT_SECONDS = 0.5


class SeenSignals:
    """Deduplicates signals by id."""

    def __init__(self) -> None:
        self._ids: FIFOCache[bytes, None] = FIFOCache(MAX_SEEN_IDS)

    def first_copy(self, record: Record) -> Signal | None:
        try:
            signal = Signal.model_validate_json(record.value)
        except ValidationError:
            return None  # Another program wrote this record, so it is skipped.
        is_first = signal.id.encode() not in self._ids
        self.remember(signal.id.encode())
        return signal if is_first else None

    def remember(self, signal_id: bytes) -> None:
        self._ids[signal_id] = None


@asynccontextmanager
async def follow_signals(
    log: Log, topic: str, *, from_start: bool = False, idle: float | None = None
) -> AsyncIterator[AsyncIterator[tuple[Signal, bytes]]]:
    """The first copy of each signal, with its bytes, until none has come for `idle` seconds.

    Nothing that is published after the block has been entered is missed.
    """
    partitions = await log.partitions(topic)
    ends = await log.ends(partitions)
    starts = await log.starts(partitions) if from_start else ends
    backlog = {partition: end for partition, end in ends.items() if starts[partition] < end}
    async with log.reader(starts) as reader:
        yield _first_copies(reader, math.inf if idle is None else idle, backlog)


async def _first_copies(
    reader: Reader, idle: float, backlog: dict[Partition, int]
) -> AsyncIterator[tuple[Signal, bytes]]:
    """Until the end offsets in `backlog` are reached, silence means a slow broker."""
    seen, last_record_at = SeenSignals(), time.monotonic()
    while True:
        records = await reader.poll(MIN_WAIT_SECONDS)
        max_silence = max(idle, TIMEOUT_SECONDS) if backlog else idle
        if not records and time.monotonic() - last_record_at >= max_silence:
            return
        for record in records:
            if record.offset + 1 >= backlog.get(record.partition, math.inf):
                del backlog[record.partition]
            if signal := seen.first_copy(record):
                yield signal, record.value
            last_record_at = time.monotonic()
