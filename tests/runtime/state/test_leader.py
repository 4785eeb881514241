"""The state layer, through a service that stores and announces each new record."""

import asyncio
from collections import Counter
from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace

import pytest
from prometheus_client import CollectorRegistry, Gauge

from newsjury.events.base import Event
from newsjury.runtime.event_log.kafka import consumers
from newsjury.runtime.event_log.port import LogError, Outgoing, append
from newsjury.runtime.service.health import Health
from newsjury.runtime.state.consumer import consume
from newsjury.runtime.state.fencing import LeaseLostError
from newsjury.runtime.state.leader import lead
from tests.support.stack import records_of
from tests.support.state import claimed, compacted, depose, lease_of, stored
from tests.support.waiting import eventually


class Seen(Event):
    text: str


@pytest.fixture(params=["memory", pytest.param("server", marks=pytest.mark.servers)])
def context(request):
    return request.getfixturevalue(f"{request.param}_context")


class Replica:
    """Stores each new record of `signals` under its key, and announces it on `news`."""

    def __init__(self, context):
        self.context = replace(context, stop=asyncio.Event(), health=Health())
        self.active, self.lag = (Gauge(n, "", registry=CollectorRegistry()) for n in "ab")
        self.read, self.awake = [], asyncio.Event()
        self.awake.set()

    async def serve(self):
        await lead(self.context, "counter", self.context.topics.ledger, self.active, self.work)

    async def work(self, store):
        async def process(records):
            self.read += [record.key.decode() for record in records]
            if records:
                await self.awake.wait()
            new = [record for record in records if not store.get(record.key.decode(), Seen)]
            for record in new:
                store.put(record.key.decode(), Seen(text=record.value.decode()))
            return [Outgoing(self.context.topics.news, record.key, b"seen") for record in new]

        await consume(self.context, store, self.context.topics.signals, process, self.lag)

    @property
    def leads(self):
        return self.active._value.get() == 1


@asynccontextmanager
async def running(context):
    replica = Replica(context)
    task = asyncio.create_task(replica.serve())
    try:
        await eventually(lambda: task.done() or not replica.context.health.why_not_ready())
        yield replica
    finally:
        replica.context.stop.set()
        await task


async def send(context, keys, partition=0):
    topic = context.topics.signals
    await append(context.log, [Outgoing(topic, key.encode(), b"text", partition) for key in keys])


async def announced(context):
    return [record.key.decode() for record in await records_of(context, context.topics.news)]


async def has_stored(context, keys):
    async def look():
        return set(keys) <= set(await compacted(context, context.topics.ledger))

    await eventually(look)


async def test_a_standby_goes_on_where_the_leader_stopped(context):
    async with running(context) as first, running(context) as second:
        await send(context, "ab")
        await has_stored(context, "ab")
        await eventually(lambda: first.leads != second.leads)
        leader, standby = (first, second) if first.leads else (second, first)
        leader.context.stop.set()
        await eventually(lambda: standby.leads and not leader.leads)
        await send(context, "ac")
        await has_stored(context, "c")
    assert await announced(context) == list("abc")


@pytest.mark.servers
async def test_a_busy_leader_resigns_as_soon_as_a_rebalance_asks(server_context, monkeypatch):
    """With no limit on a handover, a leader that misses it would keep the new replica out."""
    monkeypatch.setattr(consumers, "HANDOVER_SECONDS", 600)
    context, keys = server_context, []

    async def keep_sending():
        while True:
            keys.append(f"k{len(keys)}")
            await asyncio.shield(send(context, keys[-1:]))

    async with running(context) as first:
        sending = asyncio.create_task(keep_sending())
        await eventually(lambda: len(first.read) > 20)
        async with running(context):
            sending.cancel()
            await has_stored(context, keys)
    assert await announced(context) == keys


@pytest.mark.parametrize("writes", range(7))
async def test_a_failure_at_any_write_loses_nothing(memory_context, monkeypatch, writes):
    """The writes are the claim, two outputs, two changes and the progress, then none."""
    context, tried, write = memory_context, [], memory_context.log._store
    await send(context, "ab")

    def failing(record):
        tried.append(record)
        if len(tried) > writes:
            raise LogError("the broker is away")
        write(record)

    with monkeypatch.context() as patch:
        patch.setattr(context.log, "_store", failing)
        with pytest.raises(LogError) if writes < 6 else nullcontext():
            async with running(context):
                await eventually(lambda: len(tried) >= min(writes + 1, 6))
    async with running(context) as replica:
        await send(context, "c")
        await has_stored(context, "abc")

    repeated = {2: "a", 3: "ab", 4: "b"}.get(writes, "")
    assert Counter(await announced(context)) == Counter("abc" + repeated)
    assert replica.read == list("c" if writes == 6 else "abc")


async def test_a_leader_that_wakes_after_a_takeover_writes_nothing(memory_context):
    context = memory_context
    async with running(context) as paused, running(context) as standby:
        paused.awake.clear()
        await send(context, "ab")
        await eventually(lambda: paused.read)
        depose(context, "counter")
        await has_stored(context, "ab")
        paused.awake.set()
        await eventually(lambda: standby.leads and not paused.leads)

        standby.context.stop.set()
        await send(context, "c")
        await has_stored(context, "c")
    assert await announced(context) == list("abc")


async def test_a_lost_lease_sends_nothing(memory_context):
    topic = memory_context.topics.news
    with pytest.raises(LeaseLostError):
        await append(lease_of(memory_context, holds=False), [Outgoing(topic, None, b"late")])
    assert await records_of(memory_context, topic) == []


async def late_writes(context, former):
    """What a former leader had in flight: a change, a deletion and a new key."""
    values = {b"a": Seen(text="stale").encode(), b"b": None, b"z": Seen(text="stale").encode()}
    records = [Outgoing(context.topics.ledger, key, value) for key, value in values.items()]
    await append(context.log, map(former.stamped, records))


@pytest.mark.parametrize("leader_is_up", [True, False])
async def test_a_former_leaders_late_writes_are_ignored_and_repaired(context, leader_is_up):
    topic = context.topics.ledger
    async with claimed(context, "counter", topic) as former:
        pass

    async def is_repaired():
        values = await stored(context, topic)
        return [each["text"] for each in values if "text" in each] == ["text"] * 3

    async with running(context):
        await send(context, "abc")
        await has_stored(context, "abc")
        if leader_is_up:
            await late_writes(context, former)
            await eventually(is_repaired)
    if not leader_is_up:
        await late_writes(context, former)
    async with running(context):
        await eventually(is_repaired)
        await send(context, "bz")
        await has_stored(context, "z")
    assert await announced(context) == list("abcz")


async def test_a_store_that_another_has_claimed_ends_its_term(memory_context):
    context = memory_context
    async with running(context) as replica:
        async with claimed(context, "counter", context.topics.ledger) as intruder:
            pass
        await send(context, "a")
        await has_stored(context, "a")
        last = (await records_of(context, context.topics.ledger))[-1]
        assert int(last.headers[0][1]) > intruder.epoch and replica.leads


async def test_a_backlog_is_read_in_the_order_of_writing(context):
    keys = [f"k{number}" for number in range(120)]
    for number, key in enumerate(keys):
        await send(context, [key], partition=1 - number % 2 if number < 30 else number // 100)
        await asyncio.sleep(0.002)  # A record's time is in milliseconds.
    async with running(context) as replica:
        await has_stored(context, keys)
    assert replica.read == keys


async def test_progress_is_stored_while_records_change_nothing(memory_context):
    context = memory_context
    async with running(context):
        await send(context, "a")
        await has_stored(context, "a")
        await send(context, "aa")

        async def offset():
            return (await stored(context, context.topics.ledger, "progress"))[0]["offsets"]["0"]

        await eventually(lambda: _is(offset(), 3))


async def _is(awaited, value):
    return await awaited == value
