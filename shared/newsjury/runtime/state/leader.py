"""Of a service's replicas, one leads and the others stand by.

The consumer group is on the topic that holds the service's state, and the member that has its
one partition is the leader.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog
from prometheus_client import Gauge

from newsjury.runtime.event_log.port import Member
from newsjury.runtime.service.context import Context, task_group
from newsjury.runtime.state.fencing import Lease, LeaseLostError
from newsjury.runtime.state.store import Store

WATCH_SECONDS = 0.2

logger = structlog.get_logger()


async def lead(
    context: Context,
    service: str,
    topic: str,
    active: Gauge,
    work: Callable[[Store], Awaitable[None]],
) -> None:
    """Calls `work` with the restored state in each term of this replica, until the service stops.

    `work` beats for /healthz, and returns soon after `store.resigning` is set. It is cancelled if
    the lease is lost.
    """
    async with context.log.member(topic, context.topics.group(service)) as member:
        while context.running:
            context.health.beat(service, ready=member.generation > 0 and not member.assigned)
            if not member.assigned:
                await _idle(member)
                continue
            store = Store(context, service, topic, Lease(context.log, member))
            try:
                async with member.delaying_rebalance(), task_group() as group:
                    following = group.create_task(store.follow())
                    await store.claim()
                    logger.info("leading", epoch=store.epoch, keys=len(store.records))
                    watching = group.create_task(_watch(context, member, store))
                    with active.track_inprogress():
                        await work(store)
                    following.cancel()
                    watching.cancel()
            except LeaseLostError as error:
                logger.warning("lost the lease", cause=str(error))
            logger.info("standing by")


async def _watch(context: Context, member: Member, store: Store) -> None:
    generation = member.generation
    while context.running and member.assigned and member.generation == generation:
        await store.repair()
        await _idle(member)
    store.resigning.set()


async def _idle(member: Member) -> None:
    """Waits a moment. Reading the topic only keeps the group's lag at zero in Kafka's tools."""
    with suppress(TimeoutError):
        async with asyncio.timeout(2 * WATCH_SECONDS):  # In a rebalance, a poll outlasts its wait.
            await member.poll(WATCH_SECONDS, limit=5_000)
    member.done()
