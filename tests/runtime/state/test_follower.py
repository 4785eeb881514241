import asyncio
from dataclasses import replace

from newsjury.runtime.event_log.port import Outgoing, Partition, append
from newsjury.runtime.service.health import STUCK_SECONDS, Health
from newsjury.runtime.state.follower import Follower


async def test_a_loop_that_waits_for_a_long_backlog_is_not_stuck_until_that_is_read(memory_context):
    now, verdicts = [0], []
    context = replace(memory_context, health=Health(lambda: now[0]))
    topic = context.topics.snapshots

    async def apply(record):
        await asyncio.sleep(0.01)
        now[0] += STUCK_SECONDS / 2
        verdicts.append(any("waiter" in cause for cause in context.health.why_not_alive()))

    follower = Follower(context, [Partition(topic, 0)], apply, "backlog")
    await append(context.log, [Outgoing(topic, None, b"")] * 5)
    context.health.beat("waiter", ready=False)
    following = asyncio.create_task(follower.follow())
    assert await follower.catch_up()
    await append(context.log, [Outgoing(topic, None, b"")] * 3)
    await follower.until(lambda: len(verdicts) == 8)
    following.cancel()
    assert verdicts == [False] * 7 + [True]
