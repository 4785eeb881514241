"""Turns records into the items that still need an answer, once for all agents of a process."""

import time
from dataclasses import dataclass

from cachetools import FIFOCache
from pydantic import ValidationError

from newsjury.events.item import Item
from newsjury.runtime.event_log.port import Partition, Record
from newsjury.runtime.service.context import Context

MAX_HELD = 2_000
"""A limit is needed: an agent whose partition is with another replica never takes the item."""
BEHIND_SECONDS = 2
"""An older item may already have its signal, so the synthesizer's checkpoint is looked up."""


@dataclass(slots=True)
class _Held:
    item: Item | None
    takes_left: int


class SharedItems:
    """Holds a decoded item only until the last agent has taken it."""

    def __init__(self, context: Context, agents: int) -> None:
        self._context = context
        self._agents = agents
        self._held: FIFOCache[tuple[Partition, int], _Held] = FIFOCache(MAX_HELD)
        self._checkpoint: dict[Partition, int] = {}
        self._asked_at = -float("inf")

    async def take(self, record: Record) -> Item | None:
        """None if the item has its signal, or is invalid: the synthesizer dead-letters those."""
        is_old = time.time() - record.timestamp_ms / 1000 > BEHIND_SECONDS
        if is_old and time.monotonic() - self._asked_at > BEHIND_SECONDS:
            self._asked_at = time.monotonic()
            group = self._context.topics.group("synthesizer")
            self._checkpoint = await self._context.log.committed(group)
        if record.offset < self._checkpoint.get(record.partition, 0):
            return None
        key = record.partition, record.offset
        try:
            held = self._held[key]
        except KeyError:
            held = self._held[key] = _Held(_decode(record.value), self._agents)
        held.takes_left -= 1
        if not held.takes_left:
            del self._held[key]
        return held.item


def _decode(value: bytes) -> Item | None:
    try:
        return Item.model_validate_json(value)
    except ValidationError:
        return None
