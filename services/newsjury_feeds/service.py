"""The feeds service. One replica polls, and any other stands by."""

import asyncio
from collections.abc import Mapping, Sequence

import httpx
import structlog

from newsjury.runtime.event_log.port import Outgoing, append
from newsjury.runtime.service.context import POLL_SECONDS, Context, task_group, together
from newsjury.runtime.snapshots import SnapshotFollower
from newsjury.runtime.state.leader import StillOwner, as_sole_owner
from newsjury_feeds import metrics, status
from newsjury_feeds.choice import reasons_off
from newsjury_feeds.clock import Clock
from newsjury_feeds.cursors import Store, open_store
from newsjury_feeds.expiry import expire_daily
from newsjury_feeds.feed import Feed
from newsjury_feeds.http import Web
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
        leading = as_sole_owner(context, "feeds", context.topics.cursors, replica.lead)
        await together(snapshots.follow(), leading)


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

    async def lead(self, still_owner: StillOwner) -> None:
        """Returns, with every poll ended, when another replica may poll or the service stops."""
        context = self._context
        store = await open_store(context, still_owner)
        logger.info("polling", off=" ".join(self._off))
        with metrics.ACTIVE.track_inprogress():
            async with task_group() as group:
                polling = group.create_task(self._poll(store))
                while await still_owner():
                    context.health.beat("feeds")
                    await context.sleep(POLL_SECONDS)
                polling.cancel()
        clear_gauges()
        if not context.running:
            stopped = status.FeedsStatus(written_at=self._clock.now()).encode()
            record = Outgoing(context.topics.cursors, status.KEY.encode(), stopped)
            await append(context.log, [record])

    async def _poll(self, store: Store) -> None:
        context, clock = self._context, self._clock
        if not await self._snapshots.reach():
            return
        running = [feed for feed in self._feeds if feed.name not in self._off]
        publisher = Publisher(context, self._snapshots)
        schedule = Schedule(running, context.settings, store, self._web, publisher, clock)
        reporter = Reporter(self._feeds, self._off, store, clock)
        async with task_group() as group:
            group.create_task(expire_daily(context, clock))
            while True:
                schedule.plan()
                schedule.start(group)
                await reporter.report(list(schedule.pollers.values()))
                await asyncio.sleep(POLL_SECONDS)
