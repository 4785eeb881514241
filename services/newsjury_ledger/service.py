"""The ledger service. One replica keeps the book, and any others stand by.

`signals` has many partitions but the book must be whole, so the group is not on `signals`. It is
on the `ledger` topic, and the member that has its one partition keeps the book.
"""

from functools import partial

import structlog

from newsjury.events.facts.control import CallTally, PlanTally
from newsjury.events.facts.prices import Bar, Split
from newsjury.runtime.service.context import POLL_SECONDS, Context, together
from newsjury.runtime.snapshots import SnapshotFollower
from newsjury.runtime.state.leader import StillOwner, as_sole_owner
from newsjury_ledger import metrics
from newsjury_ledger.processor import Processor

KINDS_READ = (Bar.kind, Split.kind, CallTally.kind, PlanTally.kind)

logger = structlog.get_logger()


async def serve(context: Context) -> None:
    context.health.beat("ledger", ready=False)
    snapshots = SnapshotFollower(context, kinds=KINDS_READ)
    await together(snapshots.follow(), _take_turns(context, snapshots))


async def _take_turns(context: Context, snapshots: SnapshotFollower) -> None:
    if await snapshots.reach():
        work = partial(_keep_the_book, context, snapshots)
        await as_sole_owner(context, "ledger", context.topics.ledger, work)


async def _keep_the_book(
    context: Context, snapshots: SnapshotFollower, still_owner: StillOwner
) -> None:
    keeper = await Processor.restored(context, snapshots)
    metrics.ACTIVE.set(1)
    logger.info("keeping the ledger", entries=len(keeper.book))
    async with context.log.reader(keeper.offsets) as signals:
        while True:
            context.health.beat("ledger")
            records = await signals.poll(POLL_SECONDS, limit=50)
            if not await still_owner():
                break
            await keeper.step(records)
    metrics.ACTIVE.set(0)
