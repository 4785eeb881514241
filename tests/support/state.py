"""State on a compacted topic, seen from outside and held without an election."""

import asyncio
import json
from contextlib import asynccontextmanager
from types import SimpleNamespace

from newsjury.runtime.event_log.scan import scan_topic
from newsjury.runtime.state.fencing import Lease
from newsjury.runtime.state.store import Store


async def compacted(context, topic, prefix=""):
    """What compaction would leave of a topic: each key's last value, in the order of writing."""
    latest = {}
    async for record in scan_topic(context.log, topic):
        key = (record.key or b"").decode(errors="replace")
        latest.pop(key, None)
        if record.value and key.startswith(prefix):
            latest[key] = record.value
    return latest


async def stored(context, topic, prefix=""):
    return [json.loads(value) for value in (await compacted(context, topic, prefix)).values()]


def lease_of(context, holds=True):
    """A lease whose check always gives the same answer."""

    async def answer(generation):
        return holds

    return Lease(context.log, SimpleNamespace(generation=1, holds=answer))


@asynccontextmanager
async def claimed(context, service, topic):
    """A store whose lease never ends, as that of a leader paused just after its check."""
    store = Store(context, service, topic, lease_of(context))
    following = asyncio.create_task(store.follow())
    try:
        await store.claim()
        yield store
    finally:
        following.cancel()
        await asyncio.gather(following, return_exceptions=True)


def depose(context, service):
    """Gives the in-memory group's partitions to its next member, as a broker does in a pause."""
    members = context.log._members[context.topics.group(service)]
    members.append(former := members.pop(0))
    former.generation += 1
    former._positions = {}
    members[0].take_over()
