import asyncio
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from newsjury.runtime.event_log.memory import MemoryLog
from newsjury.runtime.event_log.port import Outgoing, Partition, TopicSpec, append
from newsjury.runtime.event_log.scan import scan_topic
from newsjury.runtime.state import repeats

PARTITION = Partition("items", 1)


async def verdicts(records, start):
    log = MemoryLog()
    await log.create([TopicSpec("items", partitions=2)])
    await append(log, records)
    seen = repeats.Repeats(log, start)
    return [await seen.is_repeat(r) async for r in scan_topic(log, "items") if r.offset >= start]


def written(key, read_until):
    header = repeats.read_until({PARTITION: read_until, Partition("items", 0): 99})
    return Outgoing("items", b"%d" % key, b"", 1, [header])


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 12)), max_size=30), st.integers(0, 30))
def test_a_repeat_is_found_wherever_the_reader_starts_and_however_late_it_comes(writes, start):
    """Each write is a key, and how many of the records before it its writer had not read."""
    keys = [key for key, _ in writes]
    read = [max(offset - unread, 0) for offset, (_, unread) in enumerate(writes)]
    expected = [key in keys[read[offset] : offset] for offset, key in enumerate(keys)]
    with patch.object(repeats, "KEYS_KEPT", 4):
        assert asyncio.run(verdicts(map(written, keys, read), start)) == expected[start:]


async def test_a_record_without_a_readable_header_is_no_repeat():
    headers = [], [(repeats.HEADER, b"0 x")], [(repeats.HEADER, b"0")], [(repeats.HEADER, None)]
    records = [Outgoing("items", b"same", b"", 1, each) for each in headers]
    assert await verdicts(records, 0) == [False] * 4
