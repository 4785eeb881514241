"""The items for which one agent is waiting on a language model or a web search."""

import asyncio
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.market.snapshots.table import SnapshotTable
from newsjury.runtime.event_log.port import Outgoing, Partition, Record, append
from newsjury.runtime.service.context import Context
from newsjury_agents.llm.failures import RefinementError

if TYPE_CHECKING:
    from newsjury_agents.llm.refiner import Refiner

DELIVERY_SECONDS = 1.0
"""The part of a deadline that is kept for a result to reach the synthesizer."""


class Pending:
    def __init__(self, context: Context, table: SnapshotTable, refiner: "Refiner | None") -> None:
        self._context = context
        self._table = table
        self._refiner = refiner
        self._tasks: dict[tuple[Partition, int], asyncio.Task[None]] = {}
        self._generation, self._assigned_at = 0, 0.0

    def saw_generation(self, generation: int) -> None:
        """After a rebalance the synthesizer counts each deadline afresh, and so does the agent."""
        if generation != self._generation:
            self._generation, self._assigned_at = generation, time.time()

    def answer_or_defer(
        self,
        record: Record,
        item: Item,
        draft: AgentResult,
        encode: Callable[[AgentResult], Outgoing],
    ) -> AgentResult | None:
        """The result to send now, or None if a task will send it after a model or a search."""
        refiner, key = self._refiner, (record.partition, record.offset)
        if refiner is None or not refiner.wants(item, draft):
            return draft
        if key in self._tasks:  # Read again after a rebalance.
            return None
        if (seconds := self._seconds_left(record, item, draft.agent_id)) <= 0:
            return refiner.skip(item, draft, RefinementError("late", "the deadline was too near"))
        running = sum(not task.done() for task in self._tasks.values())
        if running >= self._context.settings.llm_concurrency:
            return refiner.skip(item, draft, RefinementError("busy", "no slot was free"))

        async def answer_later() -> None:
            result = await refiner.refine(item, draft, self._table.view(item.as_of), seconds)
            await append(self._context.log, [encode(result)])

        self._tasks[key] = asyncio.create_task(answer_later())
        return None

    def oldest(self) -> dict[Partition, int]:
        """The lowest unconfirmed offset of each partition. Raises what any task raised."""
        for key in [key for key, task in self._tasks.items() if task.done()]:
            self._tasks.pop(key).result()
        return dict(sorted(self._tasks, reverse=True))

    async def abandon(self) -> None:
        """Cancels the tasks. Their items are not committed, so the next owner answers them."""
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    def _seconds_left(self, record: Record, item: Item, agent_id: str) -> float:
        """Counted from when the item was issued, or from the last rebalance if that is later."""
        deadline = next(s.deadline_ms for s in item.expected if s.agent_id == agent_id) / 1000
        age = max(time.time() - max(record.timestamp_ms / 1000, self._assigned_at), 0)
        left = deadline - min(DELIVERY_SECONDS, deadline / 5) - age
        return min(left, self._context.settings.llm_timeout_ms / 1000)
