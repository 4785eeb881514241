import dataclasses
import json
import time
from datetime import UTC, date, datetime, timedelta

import pytest

from newsjury.events.facts.control import CallTally, Watch
from newsjury.events.facts.prices import Bar, Split
from newsjury.runtime.cache.port import CachedSignal, rank_of
from newsjury.runtime.cache.redis import open_cache
from newsjury.runtime.event_log.memory import MemoryLog
from newsjury.runtime.event_log.port import Outgoing, Partition, append
from newsjury.runtime.event_log.topics import prepare_topics
from newsjury.runtime.snapshots import publish_facts
from newsjury_synthesizer.cache.signals import write_cache
from tests.support.api import OwnRedis, beside, publish, story
from tests.support.waiting import eventually

KNOWN = {"source": "test", "known_at": datetime(2024, 10, 1, tzinfo=UTC)}


def bars(ticker, closes):
    days = (date(2023, 1, 1) + timedelta(n) for n in range(len(closes)))
    return [
        Bar(subject=ticker, date=d, close=c, **KNOWN) for d, c in zip(days, closes, strict=True)
    ]


async def load(context, *facts):
    await publish_facts(context.log, context.topics, facts)


async def document(context, name, holds=bool):
    async def look():
        value = await context.cache.document(name)
        return value and holds(json.loads(value)) and json.loads(value)

    return await eventually(look)


@pytest.fixture
async def context(memory_context):
    async with beside(memory_context, write_cache):
        yield memory_context


async def test_a_signal_and_its_cards_are_cached_as_they_were_published(context):
    signal = story(1)
    await publish(context, signal)
    assert await context.cache.signal("s1") == signal.encode()
    assert await context.cache.card("ACME") == signal.cards[0].encode()


@pytest.mark.parametrize(
    "value",
    [
        b"",
        b"\xff",
        b"[]",
        b'{"id": "a\\tb", "as_of": "2024-10-15T15:20:00Z"}',
        b'{"id": "a", "as_of": "2024-10-15T15:20:00Z", "cards": [{}]}',
        b'{"id": "a", "as_of": "2024-10-15T15:20:00Z", "later": "\xff"}',
        b'{"id": "a", "as_of": "0001-01-01T00:00:00+05:00"}',
        pytest.param(b'{"later": ' + b"[" * 100_000, id="deep"),
    ],
)
async def test_a_record_that_is_no_signal_is_skipped(context, value):
    await append(context.log, [Outgoing(context.topics.signals, None, value, 0)])
    await publish(context, story(1))
    assert [each.id for each in await context.cache.listing(None, 5)] == ["s1"]


async def test_a_replica_copies_only_its_partitions_and_takes_over_those_it_is_given(
    memory_context,
):
    context, assigned = memory_context, {0}
    values = [story(number).encode() for number in (0, 1, 2)]
    topic = context.topics.signals
    await append(context.log, [Outgoing(topic, None, values[n], n) for n in (1, 0)])
    async with beside(context, lambda own: write_cache(own, lambda: assigned)):
        await eventually(lambda: context.cache.signal("s0"))
        await append(context.log, [Outgoing(topic, None, values[2], 0)])
        await eventually(lambda: context.cache.signal("s2"))
        assert await context.cache.signal("s1") is None
        assigned.add(1)
        await eventually(lambda: context.cache.signal("s1"))


async def test_a_chart_holds_the_last_year_adjusted_for_a_split_loaded_later(context):
    await load(context, *bars("ACME", [100.0] * 299 + [80.0]))
    assert len((await document(context, "bars:ACME"))["bars"]) == 252
    await load(context, Split(subject="ACME", date=date(2023, 10, 27), ratio=1.25, **KNOWN))
    chart = await document(context, "bars:ACME", lambda chart: chart["bars"][0][4] == 80)
    assert chart["bars"][-1] == ["2023-10-27", 80, 80, 80, 80, None]


async def test_the_watchlist_and_the_ledger_follow_snapshots_past_a_bad_record(context):
    await append(context.log, [Outgoing(context.topics.snapshots, b"watchlist/A/1", b"{")])
    tally = CallTally(subject="risk", session=date(2024, 9, 2), calls=4, hits=3, **KNOWN)
    await load(context, Watch(subject="A"), Watch(subject="B"), tally)
    await load(context, Watch(subject="A", watched=False))
    await document(context, "watchlist", lambda watchlist: watchlist["tickers"] == ["B"])
    (record,) = (await document(context, "ledger", lambda ledger: ledger["agents"]))["agents"]
    assert (record["agent_id"], record["calls"], record["hits"]) == ("risk", 4, 3)


async def test_a_flushed_cache_refills_without_any_new_record(context):
    tickers = [f"T{n}" for n in range(25)]
    await load(context, Watch(subject="A"), *(bar for t in tickers for bar in bars(t, [1.0])))
    await publish(context, story(1), story(2))
    await document(context, "bars:T24")
    await context.cache.clear()
    await eventually(lambda: context.cache.signal("s2"))
    assert await context.cache.signal("s1")
    assert (await document(context, "watchlist"))["tickers"] == ["A"]
    assert [(await document(context, f"bars:{t}"))["ticker"] for t in tickers] == tickers


@pytest.mark.parametrize("old_topic", ["signals", "snapshots"])
async def test_a_cache_that_is_ahead_of_a_new_log_is_cleared(memory_context, old_topic):
    cache = memory_context.cache
    async with beside(memory_context, write_cache):
        if old_topic == "signals":
            await publish(memory_context, story(1), story(2))
        else:
            await load(memory_context, *bars("ACME", [1.0]))
            await document(memory_context, "bars:ACME")
    renewed = dataclasses.replace(memory_context, log=MemoryLog())
    await prepare_topics(renewed.log, renewed.settings)

    async def forgotten():
        return not (await cache.signal("s2") or await cache.document("bars:ACME"))

    async with beside(renewed, write_cache):
        await eventually(forgotten)
        await publish(renewed, story(3))


@pytest.mark.servers
async def test_two_writers_store_each_signal_once(server_context):
    async with beside(server_context, write_cache), beside(server_context, write_cache):
        for number in range(0, 30, 3):
            await publish(server_context, *(story(number + n) for n in range(3)))
    arrived = [json.loads(each.value)["id"] for each in await server_context.cache.arrivals(0, 99)]
    assert arrived == [f"s{number}" for number in range(30)]


@pytest.mark.servers
async def test_the_writer_stays_ready_while_redis_is_away_and_then_catches_up(
    memory_context, tmp_path
):
    redis = OwnRedis(tmp_path)
    async with open_cache(redis.settings) as cache:
        context = dataclasses.replace(memory_context, cache=cache)
        await load(context, Watch(subject="A"))
        async with beside(context, write_cache):
            for number in (1, 2):
                value = story(number).encode()
                await append(context.log, [Outgoing(context.topics.signals, None, value, 0)])
                await eventually(lambda: not context.health.why_not_ready())
                with redis.up():
                    await eventually(lambda number=number: cache.signal(f"s{number}"))
                    assert await cache.signal("s1")
                    assert (await document(context, "watchlist"))["tickers"] == ["A"]


async def test_a_signal_dated_after_its_record_is_left_out(memory_context, monkeypatch):
    """Also once its date has come, so that a rebuilt cache does not depend on the day."""
    context, early = memory_context, story(2)
    with monkeypatch.context() as patch:
        patch.setattr(time, "time_ns", lambda: int(early.as_of.timestamp() - 3_600) * 10**9)
        await append(context.log, [Outgoing(context.topics.signals, None, early.encode(), 0)])
    async with beside(context, write_cache):
        await publish(context, story(1))
    assert [each.id for each in await context.cache.listing(None, 5)] == ["s1"]


@pytest.mark.servers
@pytest.mark.parametrize(("has_card", "max_signals"), [(True, 10), (True, 1), (False, 10)])
async def test_a_cache_that_holds_a_future_signal_recovers_by_itself(
    server_context, has_card, max_signals
):
    """With room for one signal, only the card of the future one is left."""
    future = story(1, as_of=datetime(2062, 1, 1, tzinfo=UTC))
    signals = [future if has_card else future.model_copy(update={"cards": ()}), story(2)]
    settings = server_context.settings.model_copy(update={"cache_max_signals": max_signals})
    topic = server_context.topics.signals
    await append(server_context.log, [Outgoing(topic, None, each.encode(), 0) for each in signals])
    async with open_cache(settings) as cache:
        for at, each in enumerate(signals):
            cards = {card.ticker: card.encode() for card in each.cards}
            cached = CachedSignal(at, each.id, rank_of(each.as_of, each.id), each.encode(), cards)
            await cache.store(Partition(topic, 0), at, at + 1, [cached])

        async def recovered():
            listed = [each.id for each in await cache.listing(None, 5)]
            return listed == ["s2"] and await cache.card("ACME") == story(2).cards[0].encode()

        assert not await recovered()
        async with beside(dataclasses.replace(server_context, cache=cache), write_cache):
            await eventually(recovered)
            await cache.clear()
            await eventually(recovered)
