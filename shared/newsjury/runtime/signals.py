"""Following the `signals` topic from outside any group."""

import math
import time
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pydantic import ValidationError

from newsjury.events.signal import Signal
from newsjury.runtime.log import Log, Reader

IDS_KEPT = 100_000
"""A copy follows its original within seconds, far inside this many signals."""
MIN_WAIT_SECONDS = 0.5


@asynccontextmanager
async def follow_signals(
    log: Log, topic: str, *, from_start: bool = False, idle: float | None = None
) -> AsyncIterator[AsyncIterator[tuple[Signal, bytes]]]:
    """The first copy of each signal, with its bytes, until none has come for `idle` seconds.

    Nothing that is published after the block has been entered is missed.
    """
    partitions = await log.partitions(topic)
    offsets = await (log.starts if from_start else log.ends)(partitions)
    async with log.reader(offsets) as reader:
        yield _first_copies(reader, math.inf if idle is None else idle)


async def _first_copies(reader: Reader, idle: float) -> AsyncIterator[tuple[Signal, bytes]]:
    seen: OrderedDict[str, None] = OrderedDict()
    heard_at = time.monotonic()
    while (records := await reader.poll(MIN_WAIT_SECONDS)) or time.monotonic() - heard_at < idle:
        for record in records:
            try:
                signal = Signal.model_validate_json(record.value)
            except ValidationError:
                continue  # Only another program can have written it.
            if signal.id not in seen:
                seen[signal.id] = None
                if len(seen) > IDS_KEPT:
                    seen.popitem(last=False)
                yield signal, record.value
            heard_at = time.monotonic()
