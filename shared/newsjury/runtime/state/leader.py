"""Of a service's replicas, one does the work and the others stand by.

The group is on the compacted topic that holds the service's state, and the member that has that
topic's one partition is the owner.
"""

from collections.abc import Awaitable, Callable
from functools import partial

from newsjury.runtime.event_log.port import Member, Outgoing, append
from newsjury.runtime.service.context import POLL_SECONDS, Context

ROLL_CALL_KEY = b"roll-call"

StillOwner = Callable[[], Awaitable[bool]]
"""To be asked before each step. False once another replica may write, or the service stops."""


async def as_sole_owner(
    context: Context, service: str, topic: str, work: Callable[[StillOwner], Awaitable[None]]
) -> None:
    """Calls `work` each time that this replica becomes the owner, until the service stops."""
    async with context.log.member(topic, context.topics.group(service)) as member:
        called = 0
        while context.running:
            context.health.beat(service, ready=member.generation > 0)
            generation = member.generation
            if called != generation:
                # A member learns that it has the partition only by being given a record.
                called = generation
                await append(context.log, [Outgoing(topic, ROLL_CALL_KEY, b"{}")])
            if await _is_given_records(member, POLL_SECONDS) and member.generation == generation:
                await work(partial(_still_owner, context, member, generation))


async def _still_owner(context: Context, member: Member, generation: int) -> bool:
    await _is_given_records(member, 0)
    return context.running and member.generation == generation


async def _is_given_records(member: Member, wait: float) -> bool:
    records = await member.poll(wait, limit=5_000)
    member.done()
    return bool(records)
