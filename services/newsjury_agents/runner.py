"""Hosts agents. Each is its own consumer group on `items`; they share a producer and a table."""

import asyncio
import time
from collections.abc import Sequence
from functools import lru_cache

import structlog
from pydantic import ValidationError

from newsjury.agent import Analyze
from newsjury.events.item import Item
from newsjury.events.roster import Seat
from newsjury.runtime.context import POLL_SECONDS, Context, together
from newsjury.runtime.log import MAX_VALUE_BYTES, Outgoing, Partition, Record
from newsjury.runtime.snapshots import SnapshotFollower
from newsjury_agents import metrics
from newsjury_agents.answer import answer, failure
from newsjury_agents.registry import load_agent

BATCH = 50
BEHIND_SECONDS = 2

logger = structlog.get_logger()


async def serve(context: Context, seats: Sequence[Seat]) -> None:
    await run_agents(context, {seat.agent_id: load_agent(seat) for seat in seats})


async def run_agents(context: Context, agents: dict[str, Analyze]) -> None:
    snapshots, decided = SnapshotFollower(context), _Decided(context)
    runners = [_Runner(context, snapshots, decided, *agent) for agent in agents.items()]
    await together(snapshots.follow(), *(runner.run() for runner in runners))


@lru_cache(maxsize=4 * BATCH)
def _decode(value: bytes) -> Item | None:
    """Once per process, however many agents it hosts."""
    try:
        return Item.model_validate_json(value)
    except ValidationError:
        return None  # The synthesizer makes it a dead letter.


class _Decided:
    """Knows which items already have their signal, so that a returning agent can skip them."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._checkpoint: dict[Partition, int] = {}
        self._asked_at = -float("inf")

    async def __call__(self, record: Record) -> bool:
        is_old = time.time() - record.timestamp_ms / 1000 > BEHIND_SECONDS
        if is_old and time.monotonic() - self._asked_at > BEHIND_SECONDS:
            self._asked_at = time.monotonic()
            group = self._context.topics.group("synthesizer")
            self._checkpoint = await self._context.log.committed(group)
        return record.offset < self._checkpoint.get(record.partition, 0)


class _Runner:
    def __init__(
        self,
        context: Context,
        snapshots: SnapshotFollower,
        decided: _Decided,
        agent_id: str,
        analyze: Analyze,
    ) -> None:
        self._context = context
        self._snapshots = snapshots
        self._decided = decided
        self._agent_id = agent_id
        self._analyze = analyze

    async def run(self) -> None:
        context, topics = self._context, self._context.topics
        context.health.beat(self._agent_id, ready=False)
        metrics.start_at_zero(self._agent_id)
        if not await self._snapshots.reach():
            return
        async with context.log.member(topics.items, topics.agent_group(self._agent_id)) as items:
            while context.running:
                context.health.beat(self._agent_id, ready=items.generation > 0)
                if await self._answer_all(await items.poll(POLL_SECONDS, BATCH)):
                    items.done()

    async def _answer_all(self, records: list[Record]) -> bool:
        """False if the service was told to stop before all were answered."""
        deliveries = []
        for record in records:
            item = None if await self._decided(record) else _decode(record.value)
            if item is None or all(seat.agent_id != self._agent_id for seat in item.expected):
                continue
            if not await self._snapshots.reach(item.snapshot_position):
                return False
            value = self._result(item, record.offset)
            topic, number = self._context.topics.results, record.partition.number
            deliveries.append(
                await self._context.log.send([Outgoing(topic, item.id.encode(), value, number)])
            )
            await asyncio.sleep(0)  # Lets heartbeats and the other agents run.
        await asyncio.gather(*deliveries)
        return True

    def _result(self, item: Item, offset: int) -> bytes:
        started = time.perf_counter()
        result = answer(self._agent_id, self._analyze, item, self._snapshots.table)
        seconds = time.perf_counter() - started
        stamps = {"latency_ms": round(seconds * 1000, 3), "item_offset": offset}
        try:
            value = result.model_copy(update=stamps).encode()
            if len(value) > MAX_VALUE_BYTES:
                raise ValueError(f"{len(value):,} bytes, and the limit is {MAX_VALUE_BYTES:,}")
        except ValueError as error:
            result = failure(self._agent_id, item, f"the result cannot be sent: {error}")
            value = result.model_copy(update=stamps).encode()
        metrics.LATENCY.labels(self._agent_id).observe(seconds)
        metrics.RESULTS.labels(self._agent_id, result.status).inc()
        if result.status == "failed":
            logger.error("agent failed", agent=self._agent_id, item=item.id, error=result.error)
        return value
