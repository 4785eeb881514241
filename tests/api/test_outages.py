"""What callers are told while a server is away."""

import asyncio
import dataclasses
from contextlib import ExitStack

import pytest

from newsjury.runtime.cache.redis import open_cache
from newsjury.runtime.event_log.port import LogError, Outgoing, append
from tests.support.api import OwnRedis, publish, running_api, story, stream

NEWS = {"headline": "Acme cuts its outlook"}
READS = (
    "signals signals/s1 tickers/A tickers/A/bars tickers?ticker=A stream agents ledger watchlist"
)


@pytest.fixture
def redis(tmp_path):
    return OwnRedis(tmp_path)


@pytest.fixture
async def on_own_redis(memory_context, redis):
    async with (
        open_cache(redis.settings) as cache,
        running_api(dataclasses.replace(memory_context, cache=cache)) as api,
    ):
        yield api


async def test_without_redis_reads_say_so_and_news_is_still_taken(on_own_redis):
    http = on_own_redis.http
    replies = [await http.get(f"/v1/{path}") for path in READS.split()]
    for reply in [*replies, await http.post("/v1/analyze", json={"ticker": "A"})]:
        assert reply.status_code == 503
        assert reply.json()["detail"].startswith("cannot use Redis at 127.0.0.1:")
    assert (await http.post("/v1/news", json=NEWS)).status_code == 202
    assert (await http.put("/v1/watchlist", json={"tickers": ["A"]})).status_code == 200
    for path in ("/", "/readyz"):
        assert (await http.get(path)).status_code == 200


@pytest.mark.servers
async def test_an_open_stream_outlasts_a_restart_of_redis_and_tells_of_it(on_own_redis, redis):
    context, http = on_own_redis.context, on_own_redis.http
    with ExitStack() as first_life:
        first_life.enter_context(redis.up())
        await publish(context, story(1))
        async with stream(http) as next_event:
            await next_event()
            first_life.close()
            assert (await next_event()).name == "unavailable"
            await append(
                context.log, [Outgoing(context.topics.signals, None, story(2).encode(), 0)]
            )
            with redis.up():
                assert (await next_event()).name == "reset"
                await publish(context, story(3))
                listed = (await http.get("/v1/signals")).json()["signals"]
                while (await next_event()).data.get("id") != "s3":
                    pass
    assert [each["id"] for each in listed] == ["s3", "s2", "s1"]


async def test_a_silent_kafka_is_reported_and_reads_go_on(memory_context, monkeypatch):
    async def never_confirmed(_):
        return asyncio.get_running_loop().create_future()

    monkeypatch.setattr(memory_context.log, "send", never_confirmed)
    async with running_api(memory_context, api_timeout_ms=300) as api:
        for reply in (
            await api.http.post("/v1/news", json=NEWS),
            await api.http.put("/v1/watchlist", json={"tickers": ["A"]}),
        ):
            assert reply.status_code == 503
            assert reply.json()["detail"].startswith("Kafka at 127.0.0.1:9092 did not answer")
        assert (await api.http.get("/v1/signals")).status_code == 200


async def test_a_failed_producer_is_reported_and_ends_the_service(memory_context, monkeypatch):
    async def refuse(_):
        raise LogError("Kafka failed while sending: fenced")

    monkeypatch.setattr(memory_context.log, "send", refuse)
    with pytest.raises(LogError, match="fenced"):
        async with running_api(memory_context) as api:
            reply = await api.http.post("/v1/news", json=NEWS)
            await api.context.stop.wait()
    assert (reply.status_code, reply.json()) == (
        503,
        {"detail": "Kafka failed while sending: fenced"},
    )
