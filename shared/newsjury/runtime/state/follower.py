"""Keeps something in memory in step with a topic."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Mapping, Sequence

from newsjury.runtime.event_log.port import Partition, Record
from newsjury.runtime.service.context import POLL_SECONDS, Context


class Follower:
    """Gives every record of some partitions to `apply`, from their start until the service stops.

    With a `name` it reports to /healthz, and the service is ready once the backlog is applied.
    """

    def __init__(
        self,
        context: Context,
        partitions: Sequence[Partition],
        apply: Callable[[Record], Awaitable[None]],
        name: str | None = None,
    ) -> None:
        self.positions = dict.fromkeys(partitions, 0)
        """The next offset to apply, for each partition."""
        self._context, self._apply, self._name = context, apply, name
        self._advanced = asyncio.Condition()
        self._awaited: Mapping[Partition, float] = {}

    async def follow(self, last: int | None = None, batch: int = 200) -> None:
        """With `last`, it starts that many records before each partition's end."""
        context, partitions = self._context, list(self.positions)
        starts, ends = await context.log.starts(partitions), await context.log.ends(partitions)
        for p in partitions:
            self.positions[p] = max(starts[p], ends[p] - last) if last else starts[p]
        async with context.log.reader(self.positions) as reader:
            while True:
                async with self._advanced:
                    self._advanced.notify_all()
                if not context.running:
                    return
                if self._name:
                    context.health.beat(self._name, ready=self._has_reached(ends))
                for record in await reader.poll(POLL_SECONDS, batch):
                    await self._apply(record)
                    self.positions[record.partition] = record.offset + 1
                    if self._name and record.offset < self._awaited.get(record.partition, 0):
                        context.health.excuse_waiting()
                await asyncio.sleep(0)

    async def catch_up(self, at_most: float = math.inf) -> bool:
        """Waits until all that the log holds now is applied, or all below the offset `at_most`."""
        ends = await self._context.log.ends(list(self.positions))
        self._awaited = goal = {partition: min(end, at_most) for partition, end in ends.items()}
        return await self.until(lambda: self._has_reached(goal))

    async def until(self, condition: Callable[[], bool]) -> bool:
        """Waits until the records have made `condition` true. False if the service stops first."""
        async with self._advanced:
            await self._advanced.wait_for(lambda: condition() or not self._context.running)
        return condition()

    def _has_reached(self, ends: Mapping[Partition, float]) -> bool:
        return all(self.positions[partition] >= end for partition, end in ends.items())
