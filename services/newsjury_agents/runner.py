"""Hosts agents. Each is its own consumer group on `items`; they share a producer and a table."""

import time
from collections.abc import Coroutine, Sequence
from contextlib import aclosing
from typing import TYPE_CHECKING, Any

from newsjury.agent import Analyze
from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.events.roster import AgentSpec
from newsjury.runtime.event_log.outbox import Outbox
from newsjury.runtime.event_log.port import Outgoing, Record, append
from newsjury.runtime.service.context import POLL_SECONDS, Context, together
from newsjury.runtime.settings.llm import MODEL_AGENTS
from newsjury.runtime.snapshots import SnapshotFollower
from newsjury_agents import metrics
from newsjury_agents.answer import answer
from newsjury_agents.decided_items import DecidedItems
from newsjury_agents.llm.failures import Unrefined
from newsjury_agents.pending import Pending
from newsjury_agents.registry import load_agent
from newsjury_agents.result_record import result_record
from newsjury_agents.shared_items import SharedItems

if TYPE_CHECKING:
    from newsjury_agents.llm.refiner import Refiner

BATCH = 50
DELIVERY_SECONDS = 1.0
"""The part of a deadline that is kept for a result to reach the synthesizer."""


async def serve(context: Context, agent_specs: Sequence[AgentSpec]) -> None:
    model_path = context.settings.model_path
    await run_agents(context, {spec.agent_id: load_agent(spec, model_path) for spec in agent_specs})


async def run_agents(context: Context, agents: dict[str, Analyze]) -> None:
    snapshots, decided = SnapshotFollower(context), DecidedItems(context)
    shared = snapshots, SharedItems(len(agents)), decided

    def loops(refiner: "Refiner | None") -> list[Coroutine[Any, Any, None]]:
        runners = [_Runner(context, *shared, refiner, *each) for each in agents.items()]
        return [snapshots.follow(), *(runner.run() for runner in runners)]

    settings = context.settings
    asks = settings.llm_model and not MODEL_AGENTS.isdisjoint(agents)
    if not (asks or (settings.tavily_api_key and "signalscope" in agents)):
        await together(*loops(None))
        return
    # Imported late: a process that asks no model should not pay for the code.
    from newsjury_agents.llm.live import LiveRefining

    refining = LiveRefining(context, agents)
    async with aclosing(refining.refiner):
        context.health.beat("snapshots", ready=False)
        await refining.warm_up()
        await together(refining.follow(), *loops(refining.refiner))


class _Runner:
    def __init__(
        self,
        context: Context,
        snapshots: SnapshotFollower,
        items: SharedItems,
        decided: DecidedItems,
        refiner: "Refiner | None",
        agent_id: str,
        analyze: Analyze,
    ) -> None:
        self._context = context
        self._snapshots = snapshots
        self._items = items
        self._decided = decided
        self._refiner = refiner if agent_id in MODEL_AGENTS else None
        self._pending = Pending(context.settings.llm_concurrency)
        self._agent_id = agent_id
        self._analyze = analyze

    async def run(self) -> None:
        context, topics = self._context, self._context.topics
        context.health.beat(self._agent_id, ready=False)
        metrics.start_at_zero(self._agent_id)
        if not await self._snapshots.reach():
            return
        async with context.log.member(topics.items, topics.agent_group(self._agent_id)) as items:
            try:
                while context.running:
                    context.health.beat(self._agent_id, ready=items.generation > 0)
                    if await self._answer_all(await items.poll(POLL_SECONDS, BATCH)):
                        items.done(self._pending.oldest())
            finally:
                await self._pending.abandon()

    async def _answer_all(self, records: list[Record]) -> bool:
        """False if the service was told to stop before all were answered or left pending."""
        outbox = Outbox(self._context.log)
        for record in records:
            item = None if await self._decided.has(record) else self._items.take(record)
            if item is None or all(spec.agent_id != self._agent_id for spec in item.expected):
                continue
            if self._snapshots.position < item.snapshot_position:
                await outbox.confirm()  # Earlier items must not wait for a large load of facts.
                if not await self._snapshots.reach(item.snapshot_position):
                    return False
            started = time.perf_counter()
            draft = answer(self._agent_id, self._analyze, item, self._snapshots.table)
            result = self._answer_now(record, item, draft, started)
            await outbox.add([self._outgoing(record, item, result, started)] if result else [])
        await outbox.confirm()
        return True

    def _answer_now(
        self, record: Record, item: Item, draft: AgentResult, started: float
    ) -> AgentResult | None:
        """None if the answer will follow, once a model or a search has had its say."""
        refiner = self._refiner
        if refiner is None or not refiner.wants(item, draft):
            return draft
        if record in self._pending:
            return None
        if (seconds := self._seconds_left(record, item)) <= 0:
            return refiner.pass_over(item, draft, Unrefined("late", "the deadline was too near"))
        if self._pending.is_full:
            return refiner.pass_over(item, draft, Unrefined("busy", "no slot was free"))

        async def answer_later() -> None:
            view = self._snapshots.table.view(item.as_of)
            result = await refiner.refine(item, draft, view, seconds)
            await append(self._context.log, [self._outgoing(record, item, result, started)])

        self._pending.start(record, answer_later())
        return None

    def _seconds_left(self, record: Record, item: Item) -> float:
        """Counted from when the item was issued: the other agents may have answered at once."""
        deadline = next(s.deadline_ms for s in item.expected if s.agent_id == self._agent_id) / 1000
        age = max(time.time() - record.timestamp_ms / 1000, 0)
        left = deadline - min(DELIVERY_SECONDS, deadline / 5) - age
        return min(left, self._context.settings.llm_timeout_ms / 1000)

    def _outgoing(
        self, record: Record, item: Item, result: AgentResult, started: float
    ) -> Outgoing:
        seconds = time.perf_counter() - started
        return result_record(self._context.topics.results, record, item, result, seconds)
