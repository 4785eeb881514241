"""The two ways to read Kafka: at chosen offsets, and as a member of a group."""

import asyncio
import math
import operator
import time
from collections.abc import AsyncIterator, Collection, Iterable, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, TopicPartition
from aiokafka.errors import CommitFailedError, IllegalStateError

from newsjury.runtime.event_log.kafka.connection import as_log_error
from newsjury.runtime.event_log.port import Partition, Record

COMMIT_SECONDS = 1.0
HANDOVER_SECONDS = 20
CLOSE_SECONDS = 5
LEASE_SHARE = 0.5
"""For this share of the session timeout, a heartbeat proves that the partitions are held."""

_SAFE_OPTIONS = {"enable_auto_commit": False, "auto_offset_reset": "earliest"}


def to_records(partition: Partition, fetched: Iterable[Any]) -> list[Record]:
    return [
        Record(partition, r.offset, r.key, r.value or b"", r.timestamp or 0, r.headers)
        for r in fetched
    ]


async def close(stopping: Any) -> None:
    """Awaits a client's shutdown, which would hang for as long as the broker is away."""
    with suppress(TimeoutError):
        # aiokafka may raise CancelledError here, which would hide the error that ends a service.
        await asyncio.wait_for(asyncio.gather(stopping, return_exceptions=True), CLOSE_SECONDS)


class KafkaReader:
    def __init__(self, consumer: Any) -> None:
        self._consumer = consumer

    async def poll(
        self, wait: float, limit: int = 500, only: Collection[Partition] = ()
    ) -> list[Record]:
        wanted = [TopicPartition(*partition) for partition in only]
        with as_log_error("reading"):
            fetched = await self._consumer.getmany(
                *wanted, timeout_ms=wait * 1000, max_records=limit
            )
        return [r for tp, batch in fetched.items() for r in to_records(Partition(*tp), batch)]

    def seek(self, partition: Partition, offset: int) -> None:
        self._consumer.seek(TopicPartition(*partition), offset)


class KafkaMember(ConsumerRebalanceListener):  # type: ignore[misc]
    """Commits what is done: once a second, before a rebalance, and on closing."""

    def __init__(self, consumer: Any, session_seconds: float) -> None:
        self.generation = 0
        self.assigned: list[Partition] = []
        self._consumer = consumer
        self._held_generation: int | None = None
        self._lease_seconds = min(session_seconds, HANDOVER_SECONDS) * LEASE_SHARE
        self._renewed_at = -math.inf, -math.inf
        self._busy = asyncio.Lock()
        self._polled: dict[Any, int] = {}
        self._done: dict[Any, int] = {}
        self._committed_at = time.monotonic()
        self._idle = asyncio.Event()
        self._idle.set()

    async def poll(self, wait: float, limit: int = 500) -> list[Record]:
        if time.monotonic() - self._committed_at >= COMMIT_SECONDS:
            await self.commit()
        records = await KafkaReader(self._consumer).poll(wait, limit)
        if records:
            self._idle.clear()
            self._polled.update({TopicPartition(*r.partition): r.offset + 1 for r in records})
        return records

    def done(self, unfinished: Mapping[Partition, int] | None = None) -> None:
        # A partition that was taken away is no longer in `_polled`, so it is never committed.
        held = unfinished or {}
        self._done.update({tp: min(end, held.get(tp, end)) for tp, end in self._polled.items()})
        self._polled = {tp: end for tp, end in self._polled.items() if tp in held}
        self._idle.set()

    async def holds(self, generation: int) -> bool:
        while generation == self._held_generation:
            # The monotonic clock stands still while a machine is suspended, so both are read.
            now = time.monotonic(), time.time()
            if max(map(operator.sub, now, self._renewed_at)) < self._lease_seconds:
                return True
            with as_log_error("sending a heartbeat"):
                is_member = await self._consumer._coordinator._do_heartbeat()
            if is_member:
                self._renewed_at = now
            elif self.assigned:
                await asyncio.sleep(0.1)
            else:
                break
        return False

    def delaying_rebalance(self) -> asyncio.Lock:
        return self._busy

    def abandon(self) -> None:
        """Gives up what was polled and not done, so that no rebalance waits for it."""
        self._polled.clear()
        self._idle.set()

    async def commit(self) -> None:
        offsets, self._done = self._done, {}
        self._committed_at = time.monotonic()
        if offsets:
            # After losing its partitions a member cannot commit. Their new owner repeats the work.
            with as_log_error("committing"), suppress(CommitFailedError, IllegalStateError):
                await self._consumer.commit(offsets)

    async def on_partitions_revoked(self, revoked: Any) -> None:
        self.assigned = []
        with suppress(TimeoutError):
            async with asyncio.timeout(HANDOVER_SECONDS), self._busy:
                await self._idle.wait()
        self._held_generation = None
        self._polled.clear()
        await self.commit()

    async def on_partitions_assigned(self, assigned: Any) -> None:
        self.generation = self._held_generation = self.generation + 1
        self.assigned = [Partition(*partition) for partition in assigned]
        self._renewed_at = -math.inf, -math.inf


@asynccontextmanager
async def open_reader(
    options: Mapping[str, Any], offsets: Mapping[Partition, int]
) -> AsyncIterator[KafkaReader]:
    consumer = AIOKafkaConsumer(**options, **_SAFE_OPTIONS)
    try:
        with as_log_error("connecting"):
            await consumer.start()
        consumer.assign([TopicPartition(*partition) for partition in offsets])
        reader = KafkaReader(consumer)
        for partition, offset in offsets.items():
            reader.seek(partition, offset)
        yield reader
    finally:
        await close(consumer.stop())


@asynccontextmanager
async def open_member(
    options: Mapping[str, Any], topic: str, group: str, session_timeout_ms: int
) -> AsyncIterator[KafkaMember]:
    consumer = AIOKafkaConsumer(
        **options,
        **_SAFE_OPTIONS,
        group_id=group,
        session_timeout_ms=session_timeout_ms,
        heartbeat_interval_ms=min(session_timeout_ms // 4, 1_000),
        rebalance_timeout_ms=(HANDOVER_SECONDS + 10) * 1000,
        # A slow handler or back-pressure must not cost the partitions. /healthz catches a hang.
        max_poll_interval_ms=2**31 - 1,
    )
    member = KafkaMember(consumer, session_timeout_ms / 1000)
    consumer.subscribe([topic], listener=member)
    try:
        with as_log_error("joining a group"):
            await consumer.start()
        yield member
        await close(member.commit())
    finally:
        member.abandon()
        await close(consumer.stop())
