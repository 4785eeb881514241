"""The feeds service. One replica polls, and any other stands by."""

import asyncio
from collections.abc import Mapping, Sequence

import httpx
import structlog

from newsjury.runtime.context import POLL_SECONDS, Context, task_group, together
from newsjury.runtime.log import Partition
from newsjury.runtime.snapshots import SnapshotFollower
from newsjury_feeds import metrics, status
from newsjury_feeds.choice import reasons_off
from newsjury_feeds.clock import Clock
from newsjury_feeds.cursors import Store
from newsjury_feeds.feed import Feed
from newsjury_feeds.http import Web
from newsjury_feeds.lease import Lease
from newsjury_feeds.publisher import Publisher
from newsjury_feeds.reporter import Reporter, clear_gauges
from newsjury_feeds.schedule import Schedule
from newsjury_feeds.sources import FEEDS

logger = structlog.get_logger()


async def serve(context: Context, feeds: Sequence[Feed] = FEEDS) -> None:
    off = reasons_off(feeds, context.settings)
    context.health.beat("feeds", ready=False)
    snapshots = SnapshotFollower(context)
    # `Web` limits each whole exchange, which the client's own timeouts cannot do.
    async with httpx.AsyncClient(timeout=None) as client:
        replica = _Replica(context, feeds, off, snapshots, Web(client, context.settings))
        await together(snapshots.follow(), replica.run())


class _Replica:
    def __init__(
        self,
        context: Context,
        feeds: Sequence[Feed],
        off: Mapping[str, str],
        snapshots: SnapshotFollower,
        web: Web,
    ) -> None:
        self._context, self._feeds, self._off = context, feeds, off
        self._snapshots, self._web = snapshots, web
        self._clock = Clock()

    async def run(self) -> None:
        context = self._context
        partition = Partition(context.topics.cursors, 0)
        async with context.log.reader(await context.log.starts([partition])) as reader:
            lease = Lease(context, reader, partition)
            while await lease.acquire():
                logger.info("polling", off=" ".join(self._off))
                with metrics.ACTIVE.track_inprogress():
                    await self._lead(lease)
                clear_gauges()
            await lease.release()

    async def _lead(self, lease: Lease) -> None:
        """Returns, with every poll ended, when the lease is lost or the service stops."""
        store = Store(self._context, lease.records, lease.valid)
        polling = asyncio.create_task(self._poll(store))
        keeping = asyncio.create_task(lease.keep())
        try:
            done, _ = await asyncio.wait([polling, keeping], return_when=asyncio.FIRST_COMPLETED)
        finally:
            polling.cancel()
            keeping.cancel()
            await asyncio.wait([polling, keeping])
        for task in done:
            task.result()
        if self._context.running:
            logger.warning("another replica has taken over")
        elif lease.is_valid:
            await store.put(status.KEY, status.FeedsStatus(written_at=self._clock.now()))

    async def _poll(self, store: Store) -> None:
        context, clock = self._context, self._clock
        if not await self._snapshots.reach():
            return
        running = [feed for feed in self._feeds if feed.name not in self._off]
        publisher = Publisher(context, self._snapshots)
        schedule = Schedule(running, context.settings, store, self._web, publisher, clock)
        reporter = Reporter(self._feeds, self._off, store, clock)
        async with task_group() as group:
            while True:
                schedule.plan()
                schedule.start(group)
                await reporter.report(list(schedule.pollers.values()))
                await asyncio.sleep(POLL_SECONDS)
