from newsjury.governance.decide import decide
from newsjury.runtime.log import Outgoing, append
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
