"""One decoding of an item serves all the agents of a process."""

from newsjury.runtime.event_log.port import Partition, Record
from newsjury_agents.shared_items import MAX_HELD, SharedItems
from tests.support.items import make_item


def record(offset, partition=0, value=None):
    value = value or make_item(id=f"{partition}/{offset}").encode()
    return Record(Partition("items", partition), offset, None, value, 0)


def test_an_item_is_held_from_the_first_agents_turn_to_the_last_ones():
    items = SharedItems(agents=2)
    first, second, again = (items.take(record(0)) for _ in range(3))
    assert first is second
    assert again == first and again is not first


def test_the_same_offset_of_another_partition_is_another_item():
    items = SharedItems(agents=2)
    assert [items.take(record(0, partition)).id for partition in (0, 1)] == ["0/0", "1/0"]


def test_items_that_an_agent_never_comes_for_are_let_go():
    items = SharedItems(agents=2)
    oldest = items.take(record(0))
    assert not any(items.take(record(n, value=b"no item")) for n in range(1, MAX_HELD + 1))
    assert items.take(record(0)) is not oldest
