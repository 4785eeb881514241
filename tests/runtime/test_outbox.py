"""The outbox: few sends, in order, without starving the process."""

import asyncio

import pytest

from newsjury.runtime.event_log import outbox
from newsjury.runtime.event_log.port import LogError, Outgoing
from tests.support.stack import records_of


async def values_on_news(context):
    return [record.value for record in await records_of(context, context.topics.news)]


async def test_records_are_held_while_they_linger_and_keep_their_order(memory_context, monkeypatch):
    monkeypatch.setattr(outbox, "LINGER_SECONDS", 3_600)
    box = outbox.Outbox(memory_context.log)
    for value in (b"1", b"2", b"3"):
        await box.add([Outgoing(memory_context.topics.news, None, value)])
    assert await values_on_news(memory_context) == []
    await box.confirm()
    await box.confirm()
    assert await values_on_news(memory_context) == [b"1", b"2", b"3"]


async def test_slow_work_is_sent_as_it_is_done_and_lets_others_run(memory_context, monkeypatch):
    monkeypatch.setattr(outbox, "LINGER_SECONDS", 0)
    box, other_ran = outbox.Outbox(memory_context.log), asyncio.Event()
    asyncio.get_running_loop().call_soon(other_ran.set)
    await box.add([Outgoing(memory_context.topics.news, None, b"1")])
    assert other_ran.is_set()
    assert await values_on_news(memory_context) == [b"1"]


async def test_a_refusal_of_an_earlier_batch_fails_the_confirmation(memory_context, monkeypatch):
    monkeypatch.setattr(outbox, "LINGER_SECONDS", 0)
    box = outbox.Outbox(memory_context.log)
    await box.add([Outgoing("missing", None, b"1")])
    await box.add([Outgoing(memory_context.topics.news, None, b"2")])
    with pytest.raises(LogError, match="no topic missing"):
        await box.confirm()
