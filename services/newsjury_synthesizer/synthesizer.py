"""The workers of all assigned partitions. Faust drives it on Kafka, a plain loop in memory."""

import asyncio
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

import structlog

from newsjury.runtime.event_log.port import LogError, Partition, Record
from newsjury.runtime.event_log.scan import scan
from newsjury.runtime.service.context import Context
from newsjury_synthesizer import metrics
from newsjury_synthesizer.join.deadlines import GROUP_POLL_SECONDS
from newsjury_synthesizer.join.liveness import GRACE_SECONDS, Liveness
from newsjury_synthesizer.join.partition import Checkpoint
from newsjury_synthesizer.worker import Worker

TICK_SECONDS = 0.05

logger = structlog.get_logger()


class Synthesizer:
    """Not safe for concurrent calls."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._workers: dict[int, Worker] = {}
        settings = context.settings
        self._liveness = Liveness(settings.session_timeout_ms / 1000, settings.external_agents)
        self._group_poll: asyncio.Task[None] | None = None
        self._last_seen: dict[Partition, tuple[int, int]] = {}
        """Each partition's position and end, when `fetch_stalled` last looked."""
        self.assigned: frozenset[int] = frozenset()
        """The numbers of this replica's partitions."""
        metrics.start_at_zero(settings.agent_specs)

    async def assign(self, numbers: Iterable[int]) -> None:
        """Drops all open items, and expects to read both topics again from the checkpoint."""
        await self.flush()
        self._workers.clear()
        self._last_seen.clear()
        log, topics = self._context.log, self._context.topics
        committed = await log.committed(topics.group("synthesizer"))
        self.assigned = frozenset(numbers)
        for number in sorted(self.assigned):
            pair = Partition(topics.items, number), Partition(topics.results, number)
            starts = await log.starts(pair)
            start = Checkpoint(*(max(committed.get(p, 0), starts[p]) for p in pair))
            self._workers[number] = Worker(self._context, number, start, self._liveness)
            logger.info("assigned", partition=number, **start._asdict())

    async def read(self, records: Sequence[Record]) -> None:
        """One partition's records, in order."""
        partition = records[0].partition
        if worker := self._workers.get(partition.number):
            await self._fetch_up_to(worker, partition, records[0].offset)
            await worker.read(records)

    async def tick(self) -> None:
        if self._group_poll and self._group_poll.done():
            self._group_poll = self._group_poll.result()
        self._group_poll = self._group_poll or asyncio.create_task(self._poll_groups())
        for worker in self._workers.values():
            worker.settle()
            await worker.append_deadlines()
        metrics.OPEN_JOINS.set(sum(worker.join.open_count for worker in self._workers.values()))

    async def fetch_stalled(self) -> None:
        """Fetches the records that existed at the last call, if Faust has delivered none since.

        `read` notices a dropped batch only when the next one comes, which may be never.
        """
        partitions = [p for w in self._workers.values() for p in (w.items, w.results)]
        for partition, end in (await self._context.log.ends(partitions)).items():
            worker = self._workers[partition.number]
            position, last_end = self._last_seen.get(partition, (-1, 0))
            if worker.position(partition) == position:
                await self._fetch_up_to(worker, partition, last_end)
            self._last_seen[partition] = worker.position(partition), end

    def checkpoint(self) -> dict[Partition, int]:
        """Both topics' offsets, which must be committed in one request."""
        offsets: dict[Partition, int] = {}
        for worker in self._workers.values():
            worker.settle()
            offsets[worker.items], offsets[worker.results] = worker.join.checkpoint()
        return offsets

    async def flush(self) -> None:
        """Waits until the log has all that was sent."""
        await asyncio.gather(*(worker.flush() for worker in self._workers.values()))

    async def _poll_groups(self) -> None:
        """A task of its own, so that a slow broker does not hold up the join."""
        log, topics, now = self._context.log, self._context.topics, time.monotonic()
        agents = {a for w in self._workers.values() for a in w.timer.groups_to_poll(w.join, now)}
        members = {}
        with suppress(LogError, TimeoutError):  # Items wait for as long as the groups are unknown.
            async with asyncio.timeout(GRACE_SECONDS):
                counts = await asyncio.gather(*(log.members(topics.agent_group(a)) for a in agents))
                members = dict(zip(agents, counts, strict=True))
        self._liveness.saw_groups(members, time.monotonic())
        await self._context.sleep(GROUP_POLL_SECONDS)

    async def _fetch_up_to(self, worker: Worker, partition: Partition, end: int) -> None:
        """Faust can discard a fetched batch around a rebalance. The log still has it."""
        position, log = worker.position(partition), self._context.log
        if position >= end:
            return
        metrics.REFETCHES.inc()
        logger.warning("refetching", topic=partition.topic, start=position, end=end)
        if (await log.starts([partition]))[partition] > position:
            raise LogError(f"{partition.topic} expired offset {position} before it was read")
        async for records in scan(log, {partition: position}, {partition: end}):
            await worker.read(records)
