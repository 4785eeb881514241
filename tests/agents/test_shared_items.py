"""One decoding of an item serves all the agents of a process."""

from newsjury.runtime.event_log.port import Partition, Record
from newsjury_agents.shared_items import MAX_HELD, SharedItems
from tests.support.items import make_item


def record(offset, partition=0, value=None):
    value = value or make_item(id=f"{partition}/{offset}").encode()
    return Record(Partition("items", partition), offset, None, value, 0)


async def test_an_item_is_held_until_the_last_agent_has_taken_it(memory_context):
    items = SharedItems(memory_context, agents=2)
    first, second, again = [await items.take(record(0)) for _ in range(3)]
    assert first is second
    assert again == first and again is not first


async def test_the_same_offset_of_another_partition_is_another_item(memory_context):
    items = SharedItems(memory_context, agents=2)
    assert [(await items.take(record(0, number))).id for number in (0, 1)] == ["0/0", "1/0"]


async def test_items_that_an_agent_never_takes_are_dropped(memory_context):
    items = SharedItems(memory_context, agents=2)
    oldest = await items.take(record(0))
    for offset in range(1, MAX_HELD + 1):
        assert await items.take(record(offset, value=b"no item")) is None
    assert await items.take(record(0)) is not oldest
