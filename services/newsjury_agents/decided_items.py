"""Knows which items already have their signal, so that a returning agent can skip them."""

import time

from newsjury.runtime.event_log.port import Partition, Record
from newsjury.runtime.service.context import Context

BEHIND_SECONDS = 2


class DecidedItems:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._checkpoint: dict[Partition, int] = {}
        self._asked_at = -float("inf")

    async def has(self, record: Record) -> bool:
        is_old = time.time() - record.timestamp_ms / 1000 > BEHIND_SECONDS
        if is_old and time.monotonic() - self._asked_at > BEHIND_SECONDS:
            self._asked_at = time.monotonic()
            group = self._context.topics.group("synthesizer")
            self._checkpoint = await self._context.log.committed(group)
        return record.offset < self._checkpoint.get(record.partition, 0)
