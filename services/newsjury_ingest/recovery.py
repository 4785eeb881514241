"""Rebuilds the story memory from `items`, and keeps it in step with other replicas."""

from collections.abc import Callable
from contextlib import suppress

from cachetools import FIFOCache
from pydantic import ValidationError

from newsjury.events.item import Item
from newsjury.runtime.event_log.port import Outgoing, Partition, Record
from newsjury.runtime.service.context import Context
from newsjury.runtime.state.follower import Follower
from newsjury.runtime.state.repeats import read_until

IDS_KEPT = 20_000
"""The issued ids that are kept: far more than a restart reads again, a second of news."""


class Recovery:
    def __init__(
        self, context: Context, items: list[Partition], remember: Callable[[Item], None]
    ) -> None:
        self._context = context
        self._remember = remember
        self._issued: FIFOCache[bytes | None, None] = FIFOCache(IDS_KEPT)
        self._follower = Follower(context, items, self._apply, "story memory")
        self.catch_up = self._follower.catch_up

    async def follow(self) -> None:
        items = max(self._context.settings.story_memory, IDS_KEPT)
        await self._follower.follow(last=-(-items // len(self._follower.positions)))

    def issue(self, item: Item) -> Outgoing | None:
        """The item's record. None if any replica has issued it already."""
        if (key := item.id.encode()) in self._issued:
            return None
        self._issued[key] = None
        headers = [read_until(self._follower.positions)]
        return Outgoing(self._context.topics.items, key, item.encode(), headers=headers)

    async def _apply(self, record: Record) -> None:
        if record.key not in self._issued:  # This replica's own items need no decoding.
            with suppress(ValidationError):  # The synthesizer makes it a dead letter.
                self._remember(Item.model_validate_json(record.value))
                self._issued[record.key] = None
