"""The synthesizer on a log in memory, with the test in Faust's place."""

import asyncio

import pytest

from newsjury.events.dead_letter import DeadLetter
from newsjury.events.result import AgentResult, Deadline
from newsjury.events.roster import AgentSpec
from newsjury.runtime.event_log.port import LogError, Outgoing, Partition, append
from newsjury.runtime.event_log.scan import scan_topic
from newsjury.runtime.state.repeats import read_until
from newsjury_synthesizer import worker
from newsjury_synthesizer.join.deadlines import GIVE_UP_AFTER
from newsjury_synthesizer.synthesizer import Synthesizer
from tests.support.items import make_item

EXPECTED = (AgentSpec(agent_id="only", role="news"),)


async def stored(context, topic):
    return [record async for record in scan_topic(context.log, topic)]


async def answered_items(context, count, first_value=None):
    """The records of `items` and of `results`, and a synthesizer that has read none."""
    topics = context.topics
    for offset in range(count):
        item = make_item("ACME", id=f"item{offset}", expected=EXPECTED)
        result = AgentResult(agent_id="only", item_id=item.id, item_offset=offset)
        value = first_value if first_value and not offset else item.encode()
        await append(context.log, [Outgoing(topics.items, None, value, 0)])
        await append(context.log, [Outgoing(topics.results, None, result.encode(), 0)])
    synthesizer = Synthesizer(context)
    await synthesizer.assign([0])
    return await stored(context, topics.items), await stored(context, topics.results), synthesizer


async def signal_ids(context):
    return sorted(record.key.decode() for record in await stored(context, context.topics.signals))


async def reasons(context):
    letters = await stored(context, context.topics.dead_letters)
    return [DeadLetter.model_validate_json(letter.value).reason for letter in letters]


def items_checkpoint(context, synthesizer):
    return synthesizer.checkpoint()[Partition(context.topics.items, 0)]


@pytest.mark.parametrize("dropped", range(4))
async def test_a_dropped_batch_is_fetched_again(memory_context, dropped):
    items, results, synthesizer = await answered_items(memory_context, 4)
    batches = [items[:2], results[:2], items[2:], results[2:]]
    for batch in batches[:dropped] + batches[dropped + 1 :]:
        await synthesizer.read(batch)
    for _ in range(2):
        await synthesizer.fetch_stalled()
    assert await signal_ids(memory_context) == ["item0", "item1", "item2", "item3"]


async def test_a_batch_delivered_twice_is_used_once(memory_context):
    items, results, synthesizer = await answered_items(memory_context, 2)
    for batch in (items, results, items, results):
        await synthesizer.read(batch)
    assert await signal_ids(memory_context) == ["item0", "item1"]


async def test_a_record_that_is_no_item_is_a_dead_letter_and_counts_as_done(memory_context):
    items, results, synthesizer = await answered_items(memory_context, 2, first_value=b"\xff{")
    await synthesizer.read(items)
    await synthesizer.read(results)
    assert await signal_ids(memory_context) == ["item1"]
    assert (await reasons(memory_context))[0].startswith("not an item")
    assert items_checkpoint(memory_context, synthesizer) == 2


async def test_a_record_that_is_no_result_is_a_dead_letter(memory_context):
    await append(memory_context.log, [Outgoing(memory_context.topics.results, None, b"[]", 0)])
    items, results, synthesizer = await answered_items(memory_context, 1)
    await synthesizer.read(results)
    await synthesizer.read(items)
    assert await signal_ids(memory_context) == ["item0"]
    assert (await reasons(memory_context))[0].startswith("not a result")


async def test_a_rule_that_raises_makes_a_dead_letter_not_a_crash(memory_context, monkeypatch):
    monkeypatch.setattr(worker, "make_signal", lambda *_: 1 / 0)
    items, results, synthesizer = await answered_items(memory_context, 1)
    await synthesizer.read(items)
    await synthesizer.read(results)
    assert "ZeroDivisionError" in (await reasons(memory_context))[0]
    assert items_checkpoint(memory_context, synthesizer) == 1


async def test_no_signal_waits_for_a_tick_once_an_agent_is_given_up_on(memory_context):
    context, topics = memory_context, memory_context.topics
    agent_specs = (*EXPECTED, AgentSpec(agent_id="dead", role="news"))
    for offset in range(GIVE_UP_AFTER + 1):
        item = make_item("ACME", id=f"item{offset}", expected=agent_specs)
        about = {"item_id": item.id, "item_offset": offset}
        events = [AgentResult(agent_id="only", **about), Deadline(**about)]
        await append(context.log, [Outgoing(topics.items, None, item.encode(), 0)])
        for event in events if offset < GIVE_UP_AFTER else events[:1]:
            await append(context.log, [Outgoing(topics.results, None, event.encode(), 0)])
    synthesizer = Synthesizer(context)
    await synthesizer.assign([0])
    for topic in (topics.items, topics.results):
        await synthesizer.read(await stored(context, topic))
    assert (await stored(context, topics.results))[-1].value == Deadline(**about).encode()


async def test_the_checkpoint_waits_for_the_broker_and_a_refusal_is_raised(memory_context):
    items, results, synthesizer = await answered_items(memory_context, 2)
    deliveries = []

    async def unconfirmed(_):
        deliveries.append(asyncio.get_running_loop().create_future())
        return deliveries[-1]

    memory_context.log.send = unconfirmed
    await synthesizer.read(items)
    await synthesizer.read(results)
    assert items_checkpoint(memory_context, synthesizer) == 0
    deliveries[0].set_result(None)
    assert items_checkpoint(memory_context, synthesizer) == 1
    deliveries[1].set_exception(LogError("refused"))
    with pytest.raises(LogError):
        synthesizer.checkpoint()


@pytest.mark.parametrize("restarts", [False, True])
async def test_an_item_that_a_former_ingest_repeats_makes_no_second_signal(
    memory_context, restarts
):
    context, topics = memory_context, memory_context.topics
    header, synthesizer = read_until({Partition(topics.items, 0): 0}), Synthesizer(context)
    for offset, name in enumerate(["same", "same", "next"]):
        item = make_item("ACME", id=name, expected=EXPECTED, snapshot_position=offset)
        result = AgentResult(agent_id="only", item_id=name, item_offset=offset)
        await append(
            context.log, [Outgoing(topics.items, name.encode(), item.encode(), 0, [header])]
        )
        await append(context.log, [Outgoing(topics.results, None, result.encode(), 0)])
        if restarts or not offset:
            await synthesizer.assign([0])
        for topic in (topics.results, topics.items):
            await synthesizer.read(await stored(context, topic))
        context.log.commit(topics.group("synthesizer"), synthesizer.checkpoint())
    assert await signal_ids(context) == ["next", "same"]
    assert (items_checkpoint(context, synthesizer), await reasons(context)) == (3, [])
