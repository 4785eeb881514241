"""Rebuilds the story memory from `items`, and keeps it in step with other replicas."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress

from pydantic import ValidationError

from newsjury.events.item import Item, Origin
from newsjury.runtime.event_log.port import Partition
from newsjury.runtime.service.context import POLL_SECONDS, Context

# Far more than can be read again after a restart: offsets are committed every second.
ORIGINS_KEPT = 20_000


class Recovery:
    def __init__(
        self, context: Context, items: list[Partition], remember: Callable[[Item], None]
    ) -> None:
        self._context = context
        self._items = items
        self._remember = remember
        self._positions: dict[Partition, int] = {}
        self._issued: OrderedDict[Origin, None] = OrderedDict()
        self._own: dict[bytes, Origin] = {}
        """This replica's items that are on their way back. It remembers them already."""

    async def follow(self) -> None:
        context = self._context
        starts, ends = await context.log.starts(self._items), await context.log.ends(self._items)
        share = -(-context.settings.story_memory // len(self._items))
        self._positions = {p: max(starts[p], ends[p] - share) for p in self._items}
        async with context.log.reader(self._positions) as reader:
            while context.running:
                context.health.beat("story memory", ready=self._has_reached(ends))
                for record in await reader.poll(POLL_SECONDS, limit=200):
                    self._take(record.value)
                    self._positions[record.partition] = record.offset + 1
                await asyncio.sleep(0)

    async def catch_up(self) -> bool:
        """Waits until every item sent so far is known. False if told to stop first."""
        ends = await self._context.log.ends(self._items)
        while self._context.running and not self._has_reached(ends):
            await self._context.sleep(0.02)
        return self._has_reached(ends)

    def expect(self, value: bytes, origin: Origin) -> None:
        """Spares decoding an item that this replica is about to send."""
        self._own[value] = origin

    def was_issued(self, origin: Origin) -> bool:
        """Whether this record of `news` already became an item, before a restart or handover."""
        return origin in self._issued

    def _take(self, value: bytes) -> None:
        origin = self._own.pop(value, None)
        if origin is None:
            with suppress(ValidationError):  # The synthesizer makes it a dead letter.
                item = Item.model_validate_json(value)
                self._remember(item)
                origin = item.origin
        if origin:
            self._issued[origin] = None
            if len(self._issued) > ORIGINS_KEPT:
                self._issued.popitem(last=False)

    def _has_reached(self, ends: dict[Partition, int]) -> bool:
        return all(self._positions.get(partition, -1) >= end for partition, end in ends.items())
