"""The items for which one agent is waiting on a model or a search."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from newsjury.runtime.event_log.port import Partition, Record


class Pending:
    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._tasks: dict[tuple[Partition, int], asyncio.Task[None]] = {}

    def __contains__(self, record: Record) -> bool:
        """True for an item that is read again, after a rebalance, while it is still worked on."""
        return (record.partition, record.offset) in self._tasks

    @property
    def is_full(self) -> bool:
        return sum(not task.done() for task in self._tasks.values()) >= self._slots

    def start(self, record: Record, work: Coroutine[Any, Any, None]) -> None:
        """`work` ends when the log has confirmed the item's result."""
        self._tasks[record.partition, record.offset] = asyncio.create_task(work)

    def oldest(self) -> dict[Partition, int]:
        """The lowest unconfirmed offset of each partition. Raises what any work raised."""
        for place in [place for place, task in self._tasks.items() if task.done()]:
            self._tasks.pop(place).result()
        return dict(sorted(self._tasks, reverse=True))

    async def abandon(self) -> None:
        """These items are not committed, so whoever owns their partition next answers them."""
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)
