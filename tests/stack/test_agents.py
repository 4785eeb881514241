"""The agents service: one result from each expected agent, whatever the agent does."""

import asyncio
from contextlib import asynccontextmanager

from newsjury.events.facts.control import Watch
from newsjury.events.result import AgentResult
from newsjury.events.roster import AgentSpec
from newsjury.runtime.event_log.port import Outgoing, Partition, append
from newsjury.runtime.snapshots import publish_facts
from newsjury_agents import service, shared_items
from tests.support.items import make_item
from tests.support.stack import documents_of, records_of
from tests.support.waiting import eventually


def saying(agent_id, words=lambda view: ""):
    return lambda item, view: AgentResult(agent_id=agent_id, item_id=item.id, reasoning=words(view))


async def send_item(context, name, *agents, partition=0, **fields):
    agent_specs = [AgentSpec(agent_id=agent, role="snapshot") for agent in agents]
    value = make_item(id=name, expected=agent_specs, **fields).encode()
    await append(context.log, [Outgoing(context.topics.items, None, value, partition)])


@asynccontextmanager
async def hosting(context, **agents):
    task = asyncio.create_task(service.run_agents(context, agents))
    yield lambda count: eventually(lambda: documents_of(context, context.topics.results, count))
    context.stop.set()
    await task


async def test_an_agent_that_misbehaves_gives_a_failed_result_that_says_how(memory_context):
    agents = {
        "fine": saying("fine"),
        "raises": lambda item, view: 1 / 0,
        "impostor": saying("fine"),
        "silent": lambda item, view: None,
        "wordy": saying("wordy", lambda view: "x" * 1_000_000),
    }
    await send_item(memory_context, "item", *agents)
    async with hosting(memory_context, **agents) as results:
        by_agent = {result["agent_id"]: result for result in await results(len(agents))}
    assert by_agent.pop("fine")["status"] == "ok"
    assert {result["status"] for result in by_agent.values()} == {"failed"}
    assert "ZeroDivisionError" in by_agent["raises"]["error"]
    assert "answered as fine" in by_agent["impostor"]["error"]
    assert "the limit is" in by_agent["wordy"]["error"]


async def test_a_result_goes_to_its_items_partition_with_the_items_offset(memory_context):
    context = memory_context
    await append(context.log, [Outgoing(context.topics.items, None, b"no item", 1)])
    await send_item(context, "for another agent", "other", partition=1)
    await send_item(context, "mine", "agent", partition=1)
    async with hosting(context, agent=saying("agent")) as results:
        (result,) = await results(1)
    assert (result["item_id"], result["item_offset"]) == ("mine", 2)
    (record,) = await records_of(context, context.topics.results)
    assert record.partition.number == 1
    committed = await context.log.committed(context.topics.agent_group("agent"))
    assert committed[Partition(context.topics.items, 1)] == 3


async def test_data_loaded_before_an_item_is_seen_by_its_agents(memory_context):
    context = memory_context
    counter = saying("agent", lambda view: str(len(view.subjects(Watch))))
    async with hosting(context, agent=counter) as results:
        await eventually(lambda: context.log.members(context.topics.agent_group("agent")))
        await publish_facts(
            context.log, context.topics, [Watch(subject=f"T{n}") for n in range(300)]
        )
        await send_item(context, "item", "agent", snapshot_position=300)
        await send_item(context, "past the end of the log", "agent", snapshot_position=999)
        assert [result["reasoning"] for result in await results(2)] == ["300", "300"]


async def test_a_returning_agent_skips_what_was_decided_without_it(memory_context, monkeypatch):
    context = memory_context
    monkeypatch.setattr(shared_items, "BEHIND_SECONDS", -1)
    for name in ("decided", "open"):
        await send_item(context, name, "agent")
    context.log.commit(context.topics.group("synthesizer"), {Partition(context.topics.items, 0): 1})
    async with hosting(context, agent=saying("agent")) as results:
        assert [result["item_id"] for result in await results(1)] == ["open"]
