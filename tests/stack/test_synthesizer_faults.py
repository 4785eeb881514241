"""The Faust app's promise, on real Kafka: no signal is lost, and copies are identical."""

import itertools
import signal
from collections import defaultdict
from contextlib import AsyncExitStack

import pytest

from newsjury.events.result import AgentResult
from newsjury.events.roster import AgentSpec
from newsjury.runtime.event_log.port import Outgoing, Partition, append
from tests.support.items import make_item
from tests.support.stack import records_of, started
from tests.support.waiting import eventually

pytestmark = [pytest.mark.servers, pytest.mark.timeout(600)]

PARTITIONS = (0, 1)
LIVE = ("signalscope", "technical")
NEVER_MS = 3_600_000


class Traffic:
    """Plays ingest and the agents. The agent `risk` is dead unless the test answers for it."""

    def __init__(self, context):
        self.context, self.ids, self.held = context, set(), []
        self._offsets = {number: itertools.count() for number in PARTITIONS}

    async def add(self, count, *, waits_for):
        """Items that lack `waits_for` stay open; the others time out on `risk`."""
        agent_specs = [
            AgentSpec(agent_id=name, role="snapshot", deadline_ms=NEVER_MS) for name in LIVE
        ]
        agent_specs.append(AgentSpec(agent_id="risk", role="snapshot", deadline_ms=200))
        for number in PARTITIONS * count:
            offset = next(self._offsets[number])
            item = make_item("ACME", id=f"item-{number}-{offset}", expected=agent_specs)
            self.ids.add(item.id)
            records = [Outgoing(self.context.topics.items, None, item.encode(), number)]
            for agent in LIVE:
                result = AgentResult(agent_id=agent, item_id=item.id, item_offset=offset)
                record = Outgoing(self.context.topics.results, None, result.encode(), number)
                (self.held if agent == waits_for else records).append(record)
            await append(self.context.log, records)

    async def copies(self):
        copies = defaultdict(list)
        for record in await records_of(self.context, self.context.topics.signals):
            copies[record.key.decode()].append(record.value)
        return copies

    async def settled(self):
        """Waits for the signal of every item that is not held open, and for its place in Redis."""

        async def all_came():
            ids = list(await self.copies())
            cached = await self.context.cache.signals(ids)
            return len(ids) >= len(self.ids) - len(self.held) and all(cached)

        await eventually(all_came, every=0.5)

    async def has_committed(self, offset):
        context = self.context
        committed = await context.log.committed(context.topics.group("synthesizer"))
        pairs = [Partition(context.topics.items, number) for number in PARTITIONS]
        return all(committed.get(partition, 0) >= offset for partition in pairs)

    async def has_members(self, count):
        return await self.context.log.members(self.context.topics.group("synthesizer")) == count


async def test_a_kill_and_two_rebalances_with_items_held_open_lose_nothing(
    server_context, tmp_path
):
    traffic, logs = Traffic(server_context), (tmp_path / f"{n}.log" for n in itertools.count())
    topics = server_context.topics

    async with AsyncExitStack() as stack:
        # With every agent's group empty, items would wait for the agents to return.
        group = topics.agent_group(LIVE[0])
        await stack.enter_async_context(server_context.log.member(topics.items, group))

        def synthesizer():
            command = started(server_context.settings, next(logs), "run", "synthesizer")
            return stack.enter_context(command)

        async def more_traffic():
            await traffic.add(2, waits_for="technical")
            await traffic.add(5, waits_for=None)
            await traffic.settled()

        first = synthesizer()
        await traffic.add(5, waits_for=None)
        await more_traffic()
        await eventually(lambda: traffic.has_committed(5))
        first.send_signal(signal.SIGKILL)

        survivor = synthesizer()
        await more_traffic()
        second = synthesizer()
        await eventually(lambda: traffic.has_members(2))
        await more_traffic()
        assert second.stop() == 0
        await more_traffic()

        held, traffic.held = traffic.held, []
        await append(server_context.log, held)
        await traffic.settled()
        await eventually(lambda: traffic.has_committed(len(traffic.ids) // len(PARTITIONS)))
        assert survivor.stop() == 0

    copies = await traffic.copies()
    assert set(copies) == traffic.ids
    assert any(len(values) > 1 for values in copies.values())
    assert all(len(set(values)) == 1 for values in copies.values())
    assert all(b'"degraded"' in values[0] for values in copies.values())
