import pytest
from aiokafka import errors
from aiokafka.client import AIOKafkaClient
from aiokafka.protocol.commit import OffsetFetchRequest

from newsjury.runtime.event_log.port import Outgoing, Partition, append
from tests.support.waiting import eventually

pytestmark = pytest.mark.servers


@pytest.fixture
def failing_fetches(monkeypatch):
    """Each error put in the list replaces one OffsetFetch reply, as a broker would send it."""
    pending, send = [], AIOKafkaClient.send

    async def send_with_faults(client, node, request, **options):
        reply = await send(client, node, request, **options)
        if isinstance(request, OffsetFetchRequest) and pending:
            reply.topics, reply.error_code = [], pending.pop().errno
        return reply

    monkeypatch.setattr(AIOKafkaClient, "send", send_with_faults)
    return pending


@pytest.mark.parametrize(
    "error", [errors.NotCoordinatorForGroupError, errors.GroupLoadInProgressError]
)
async def test_a_failed_fetch_is_not_taken_for_no_offset(server_context, failing_fetches, error):
    log, topic = server_context.log, server_context.topics.news
    await append(log, [Outgoing(topic, None, b"old"), Outgoing(topic, None, b"new")])
    async with log.member(topic, topic) as member:
        await eventually(lambda: member.poll(0.2, limit=1))
        member.done()

    failing_fetches.append(error)
    async with log.member(topic, topic) as member:
        records = await eventually(lambda: member.poll(0.2))
    assert [record.value for record in records] == [b"new"]
    assert not failing_fetches

    failing_fetches.append(error)
    assert await log.committed(topic) == {Partition(topic, 0): 1}
    assert not failing_fetches
