"""The faults. Each returns once it has been undone; what it did to the pipeline may last longer."""

import asyncio
import re
import signal
from contextlib import contextmanager, suppress
from functools import partial

from redis import RedisError
from redis.asyncio import Redis

from newsjury.runtime.event_log.port import LogError, Outgoing, Partition, append
from newsjury_cli.servers.process import STOP_SECONDS, is_listening
from newsjury_cli.stack.connection import connected
from tests.support.waiting import eventually

PAUSE_SECONDS = (2, 12)
"""Shorter and longer than a consumer's session."""
POISON = (b"\xff\xfe", b"not JSON", b"[]", b"{}", b"[" * 5_000)


@contextmanager
def holding(*nodes):
    for node in nodes:
        node.held = True
    try:
        yield
    finally:
        for node in nodes:
            node.held = False


async def _end(node, number):
    node.child.send_signal(number)
    await eventually(lambda: node.child.exit_status is not None, seconds=3 * STOP_SECONDS)


async def _back_in_step(cluster):
    """Two brokers down at once is an outage, which is a fault of its own."""
    await eventually(lambda: all(is_listening(node.child.port) for node in cluster.brokers))

    async def all_in_sync():
        with suppress(LogError):
            async with connected(cluster.settings, create_topics=False) as context:
                topics = await context.log._retry("asking", context.log._admin.describe_topics)
                return all(len(p["isr"]) == 3 for topic in topics for p in topic["partitions"])

    await eventually(all_in_sync, seconds=300, every=1)


def _is_leader(node):
    """By its own log. A fault on a standby would show nothing."""
    said = re.findall(r'"(leading|standing by|starting)"', node.child.log_file.read_text())
    return said[-1:] == ["leading"]


async def hit_service(kind, number, cluster, random):
    free = [each for each in cluster.services[kind] if not each.held]
    node = random.choice([each for each in free if _is_leader(each)] or free)
    with holding(node):
        if number == signal.SIGSTOP:
            node.child.send_signal(number)
            await asyncio.sleep(random.choice(PAUSE_SECONDS))
            node.child.send_signal(signal.SIGCONT)
        else:
            await _end(node, number)


async def kill_broker(cluster, random):
    await _end(random.choice(cluster.brokers), signal.SIGKILL)
    await _back_in_step(cluster)


async def roll_brokers(cluster, random):
    for node in cluster.brokers:
        await _end(node, signal.SIGTERM)
        await _back_in_step(cluster)


async def lose_all_brokers(seconds, cluster, random):
    with holding(*cluster.brokers):
        await asyncio.gather(*(_end(node, signal.SIGKILL) for node in cluster.brokers))
        await asyncio.sleep(seconds)
    await _back_in_step(cluster)


async def stop_redis(cluster, random):
    with holding(cluster.redis):
        await _end(cluster.redis, signal.SIGKILL)
        await asyncio.sleep(random.choice(PAUSE_SECONDS))
    await eventually(lambda: is_listening(cluster.redis.child.port))


async def flush_redis(cluster, random):
    async def flushed():
        with suppress(RedisError):
            async with Redis.from_url(cluster.settings.redis_address) as redis:
                return await redis.flushall()

    await eventually(flushed)


async def lose_agent(seconds, cluster, random):
    node = cluster.services["agents"][-1]
    with holding(node):
        await _end(node, signal.SIGKILL)
        await asyncio.sleep(seconds)


async def poison(cluster, random):
    async def sent():
        with suppress(LogError):
            async with connected(cluster.settings) as context:
                topics = context.topics
                places = [
                    Partition(name, 0) for name in (topics.news, topics.items, topics.results)
                ]
                await append(
                    context.log,
                    [Outgoing(t, b"poison", random.choice(POISON), n) for t, n in places],
                )
                return True

    await eventually(sent, every=1)


def service_faults(kinds):
    return {
        f"{number.name} {kind}": partial(hit_service, kind, number)
        for kind in kinds
        for number in (signal.SIGKILL, signal.SIGTERM, signal.SIGSTOP)
    }
