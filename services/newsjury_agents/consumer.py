"""One agent's consumer group on `items`. An item is committed once the log has its result."""

import time
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from newsjury.agent import Analyze
from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.runtime.event_log.outbox import Outbox
from newsjury.runtime.event_log.port import Outgoing, Record
from newsjury.runtime.service.context import POLL_SECONDS, Context
from newsjury.runtime.snapshots import SnapshotFollower
from newsjury_agents import metrics
from newsjury_agents.answer import answer
from newsjury_agents.pending import Pending
from newsjury_agents.result_record import result_record
from newsjury_agents.shared_items import SharedItems

if TYPE_CHECKING:
    from newsjury_agents.llm.refiner import Refiner

BATCH = 50


@dataclass
class AgentConsumer:
    context: Context
    snapshots: SnapshotFollower
    items: SharedItems
    refiner: "Refiner | None"
    agent_id: str
    analyze: Analyze

    async def run(self) -> None:
        context, topics = self.context, self.context.topics
        context.health.beat(self.agent_id, ready=False)
        metrics.start_at_zero(self.agent_id)
        if not await self.snapshots.reach():
            return
        pending = Pending(context, self.snapshots.table, self.refiner)
        async with context.log.member(topics.items, topics.agent_group(self.agent_id)) as member:
            try:
                while context.running:
                    context.health.beat(self.agent_id, ready=member.generation > 0)
                    records = await member.poll(POLL_SECONDS, BATCH)
                    pending.saw_generation(member.generation)
                    if await self._answer_all(records, pending):
                        member.done(pending.oldest())
            finally:
                await pending.abandon()

    async def _answer_all(self, records: list[Record], pending: Pending) -> bool:
        """False if the service was told to stop before all were answered or left pending."""
        outbox = Outbox(self.context.log)
        for record in records:
            item = await self.items.take(record)
            if item is None or all(spec.agent_id != self.agent_id for spec in item.expected):
                continue
            if self.snapshots.position < item.snapshot_position:
                await outbox.confirm()  # Earlier items must not wait for a large load of facts.
                if not await self.snapshots.reach(item.snapshot_position):
                    return False
            encode = partial(self._encode, record, item, time.perf_counter())
            draft = answer(self.agent_id, self.analyze, item, self.snapshots.table)
            if result := pending.answer_or_defer(record, item, draft, encode):
                await outbox.add([encode(result)])
        await outbox.confirm()
        return True

    def _encode(self, record: Record, item: Item, started: float, result: AgentResult) -> Outgoing:
        seconds = time.perf_counter() - started
        return result_record(self.context.topics.results, record, item, result, seconds)
