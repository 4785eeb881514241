"""The ledger service. One replica keeps the book, and any others stand by.

`signals` has many partitions but the book must be whole, so the group is not on `signals`. It is
on the `ledger` topic, and the member that has its one partition keeps the book.
"""

import structlog

from newsjury.runtime.context import POLL_SECONDS, Context, together
from newsjury.runtime.log import Member, Outgoing, append
from newsjury.runtime.snapshots import SnapshotFollower
from newsjury_ledger import metrics
from newsjury_ledger.keeper import Keeper

ROLL_CALL_KEY = b"roll-call"

logger = structlog.get_logger()


async def serve(context: Context) -> None:
    context.health.beat("ledger", ready=False)
    snapshots = SnapshotFollower(context)
    await together(snapshots.follow(), _take_turns(context, snapshots))


async def _take_turns(context: Context, snapshots: SnapshotFollower) -> None:
    topics = context.topics
    if not await snapshots.reach():
        return
    async with context.log.member(topics.ledger, topics.group("ledger")) as member:
        called = 0
        while context.running:
            metrics.ACTIVE.set(0)
            context.health.beat("ledger", ready=member.generation > 0)
            generation = member.generation
            if called != generation:
                # A member learns that it has the partition only by being given a record.
                called = generation
                await append(context.log, [Outgoing(topics.ledger, ROLL_CALL_KEY, b"{}")])
            if await _is_given_records(member, POLL_SECONDS) and member.generation == generation:
                await _keep_the_book(context, snapshots, member, generation)


async def _keep_the_book(
    context: Context, snapshots: SnapshotFollower, member: Member, generation: int
) -> None:
    """Until the group is assigned anew: another replica may write from then on."""
    keeper = await Keeper.restored(context, snapshots)
    metrics.ACTIVE.set(1)
    logger.info("keeping the ledger", entries=len(keeper.book))
    async with context.log.reader(keeper.offsets) as signals:
        while context.running:
            context.health.beat("ledger")
            records = await signals.poll(POLL_SECONDS, limit=50)
            await _is_given_records(member, 0)
            if member.generation != generation:
                return
            await keeper.step(records)


async def _is_given_records(member: Member, wait: float) -> bool:
    records = await member.poll(wait, limit=5_000)
    member.done()
    return bool(records)
