import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

import pytest

from newsjury.events.batch import batched
from newsjury.events.facts.base import END_OF_TIME
from newsjury.events.facts.control import CallTally
from newsjury.market.track_record import agent_records, plan_record
from newsjury.runtime.event_log.port import LogError, Outgoing, append
from newsjury.runtime.event_log.scan import scan_topic
from newsjury.runtime.service.health import Health
from newsjury.runtime.snapshots import publish_facts, read_table
from newsjury.runtime.state import consumer
from newsjury.trading.calls import signal_calls
from newsjury_ledger import processor, service
from newsjury_ledger.book import Book
from newsjury_synthesizer.outputs import signal_records
from tests.support.ledger import bars, buying, calling, day, rising
from tests.support.state import claimed, stored
from tests.support.waiting import eventually

SIGNALS = [calling(session, bull=0.5, bear=-0.5) for session in range(1, 7)]
COUNTED = {"bull": (6, 6), "bear": (6, 0)}
LAST = calling(7, marker=0.5)
"""Sent after all others, so that its count shows that they have had their effect."""


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(processor, "RESOLVE_SECONDS", 0.02)
    monkeypatch.setattr(consumer, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(consumer, "CHECKPOINT_SECONDS", 0.02)


@asynccontextmanager
async def replica(context):
    own = replace(context, stop=asyncio.Event(), health=Health())
    task = asyncio.create_task(service.serve(own))
    try:
        await eventually(lambda: task.done() or not own.health.why_not_ready())
        yield own
    finally:
        own.stop.set()
        await task


async def send(context, *signals):
    topic = context.topics.signals
    await append(context.log, [Outgoing(topic, s.id.encode(), s.encode()) for s in signals])


async def progress(context):
    return next(iter(await stored(context, context.topics.ledger, "progress")), {})


async def published(context):
    return (await read_table(context.log, context.topics)).view(END_OF_TIME)


async def records(context):
    return {r.agent_id: (r.calls, r.hits) for r in agent_records(await published(context))}


async def caught_up(context):
    """The records, once the ledger has read every signal and counted a last one."""
    log = context.log

    async def has_read_all():
        ends = await log.ends(await log.partitions(context.topics.signals))
        offsets = (await progress(context)).get("offsets", {})
        return all(offsets.get(str(p.number), 0) == end for p, end in ends.items())

    async def has_counted():
        found = await records(context)
        return found.pop("marker", None) and [found]

    await eventually(has_read_all)
    await send(context, LAST)
    return (await eventually(has_counted))[0]


async def until_counted(context, expected):
    async def matches():
        return await records(context) == expected

    await eventually(matches)


async def test_calls_resolve_as_their_bars_arrive(memory_context):
    context, prices = memory_context, rising()
    async with replica(context):
        await send(context, *SIGNALS)
        await publish_facts(context.log, context.topics, prices[:22])
        await until_counted(context, {"bull": (2, 2), "bear": (2, 0)})
        await publish_facts(context.log, context.topics, prices[22:])
        assert await caught_up(context) == COUNTED


async def restarts_and_counts_once(context):
    prices = rising()
    await publish_facts(context.log, context.topics, prices[:22])
    await send(context, *SIGNALS)
    async with replica(context):
        await until_counted(context, {"bull": (2, 2), "bear": (2, 0)})
    await send(context, *SIGNALS)
    await publish_facts(context.log, context.topics, prices[22:])
    async with replica(context):
        assert await caught_up(context) == COUNTED


async def test_a_restart_and_redelivery_count_nothing_twice(memory_context):
    await restarts_and_counts_once(memory_context)


async def a_standby_takes_over(context):
    await publish_facts(context.log, context.topics, rising())
    first = replica(context)
    await first.__aenter__()
    async with replica(context):
        await send(context, *SIGNALS[:3])
        await until_counted(context, {"bull": (3, 3), "bear": (3, 0)})
        await first.__aexit__(None, None, None)
        await send(context, *SIGNALS)
        assert await caught_up(context) == COUNTED


async def test_a_standby_writes_nothing_until_it_takes_over(memory_context):
    await a_standby_takes_over(memory_context)
    topic = memory_context.topics.ledger
    keys = [record.key async for record in scan_topic(memory_context.log, topic)]
    assert keys.count(f"entry/ACME/{day(1)}".encode()) == 2  # Once called, and once resolved.


@pytest.mark.servers
@pytest.mark.parametrize("scenario", [restarts_and_counts_once, a_standby_takes_over])
async def test_nothing_counts_twice_on_kafka(server_context, scenario):
    await scenario(server_context)


@pytest.mark.parametrize("written", [0, 1])
async def test_tallies_that_a_crash_cut_off_are_published_at_the_next_start(
    memory_context, monkeypatch, written
):
    context, real_send = memory_context, memory_context.log.send
    await publish_facts(context.log, context.topics, rising())
    await send(context, *SIGNALS)

    async def failing(outgoing):
        outgoing = list(outgoing)
        if not any(record.key.startswith(b"call_tallies/") for record in outgoing):
            return await real_send(outgoing)
        await real_send(outgoing[:written])
        raise LogError("the broker went away")

    with monkeypatch.context() as patch, pytest.raises(LogError):
        patch.setattr(context.log, "send", failing)
        await service.serve(context)
    async with replica(context):
        assert await caught_up(context) == COUNTED


async def test_a_plan_survives_a_restart(memory_context):
    context = memory_context
    await send(context, buying())

    async def wins():
        return plan_record(await published(context)).wins

    async with replica(context):
        await eventually(lambda: progress(context))
    await publish_facts(context.log, context.topics, bars([100, 100, 130]))
    async with replica(context):
        assert await eventually(wins) == 1


async def test_a_full_ledger_deletes_its_oldest_entries_from_the_topic(memory_context, monkeypatch):
    context = memory_context
    monkeypatch.setattr(processor, "Book", partial(Book, capacity=4))
    await publish_facts(context.log, context.topics, rising())
    await send(context, *SIGNALS)
    async with replica(context):
        await until_counted(context, COUNTED)
    await send(context, *SIGNALS)
    async with replica(context):
        assert await caught_up(context) == COUNTED
    assert len(await stored(context, context.topics.ledger, "entry/")) == 4
    assert (await progress(context))["forgotten_until"] == str(day(3))


async def test_a_record_that_is_no_signal_becomes_a_dead_letter(memory_context):
    context, topics = memory_context, memory_context.topics
    junk = [Outgoing(topics.signals, b"x", b"{"), Outgoing(topics.ledger, b"entry/x", b"[]")]
    await append(context.log, junk)
    await publish_facts(context.log, topics, rising())
    await send(context, *SIGNALS)
    async with replica(context):
        assert await caught_up(context) == COUNTED
    (letter,) = [record async for record in scan_topic(context.log, topics.dead_letters)]
    assert b"no signal" in letter.value


async def test_a_former_leaders_late_tally_changes_no_record(memory_context):
    context, topics = memory_context, memory_context.topics
    async with claimed(context, "ledger", topics.ledger) as former:
        await publish_facts(context.log, topics, rising())
    await send(context, *SIGNALS)
    async with replica(context):
        await until_counted(context, COUNTED)

    tallies = (await published(context)).rows(CallTally, "bull")
    (stale,) = batched(each.model_copy(update={"hits": 0}) for each in tallies)
    await append(context.log, [former.stamped(Outgoing(topics.snapshots, *stale.record()))])
    assert await records(context) == COUNTED


async def test_a_signal_dated_in_the_future_makes_no_call(memory_context):
    context, future = memory_context, {"as_of": datetime(2062, 1, 1, tzinfo=UTC)}
    await send(context, SIGNALS[0].model_copy(update=future))
    async with replica(context):
        await eventually(lambda: progress(context))
    assert await stored(context, context.topics.ledger, "entry/") == []


@pytest.mark.parametrize("has_header", [True, False])
async def test_a_signal_gives_the_same_entry_with_its_header_of_calls_and_without(
    memory_context, has_header
):
    context, signal = memory_context, buying()
    record = signal_records(context.topics, signal, signal.encode())[0]
    await append(
        context.log, [record._replace(**{"value": b"unread"} if has_header else {"headers": ()})]
    )
    async with replica(context):
        (found,) = await eventually(lambda: stored(context, context.topics.ledger, "entry/"))
    (entry,) = Book().record(signal_calls(signal))
    assert entry.plan and processor.StoredEntry(**found).entry == entry
