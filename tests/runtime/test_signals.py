from contextlib import asynccontextmanager
from types import SimpleNamespace

from newsjury.governance.decide import decide
from newsjury.runtime.event_log.port import Outgoing, append
from newsjury.runtime.signals import follow_signals
from tests.support.items import make_item


async def test_a_follower_gets_the_first_copy_of_what_comes_after_it_began(memory_context):
    log, topic = memory_context.log, memory_context.topics.signals

    def signal(name, headline=""):
        return Outgoing(topic, b"", decide(make_item(id=name, headline=headline), []).encode())

    await append(log, [signal("before")])
    async with follow_signals(log, topic, idle=0) as signals:
        copies = signal("a", "first"), Outgoing(topic, b"", b"junk"), signal("a", "second")
        await append(log, [*copies, signal("b")])
        seen = [(each.id, each.item.headline) async for each, _ in signals]
    assert seen == [("a", "first"), ("b", "")]


async def test_a_slow_broker_does_not_end_the_reading_of_a_backlog(memory_context, monkeypatch):
    log, topic = memory_context.log, memory_context.topics.signals
    await append(log, [Outgoing(topic, b"", decide(make_item(id="kept"), []).encode())])
    real_reader = log.reader

    @asynccontextmanager
    async def slow_reader(offsets):
        async with real_reader(offsets) as reader:
            silences = [[], []]

            async def poll(wait):
                return silences.pop() if silences else await reader.poll(wait)

            yield SimpleNamespace(poll=poll)

    monkeypatch.setattr(log, "reader", slow_reader)
    async with follow_signals(log, topic, from_start=True, idle=0) as signals:
        assert [each.id async for each, _ in signals] == ["kept"]
