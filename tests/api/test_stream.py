"""A client that comes back with its last event id misses nothing, or is told so."""

import asyncio
import dataclasses
import socket
from contextlib import suppress

import pytest

from newsjury.runtime.cache.memory import MemoryCache
from newsjury.runtime.settings import Settings
from newsjury_api import metrics
from tests.support.api import publish, running_api, story, stream
from tests.support.waiting import eventually


@pytest.fixture(
    params=["memory_context", pytest.param("server_context", marks=pytest.mark.servers)]
)
def context(request):
    return request.getfixturevalue(request.param)


async def signal_ids(next_event, count):
    return [(await next_event()).data["id"] for _ in range(count)]


async def test_a_new_client_gets_only_what_arrives_after_it(api):
    await publish(api.context, story(1))
    async with stream(api.http) as next_event:
        assert (await next_event()).name == "ready"
        await publish(api.context, story(2))
        event = await next_event()
    assert (event.name, event.data) == ("signal", story(2).model_dump(mode="json"))


async def test_a_client_resumes_without_a_gap_across_a_restart_of_the_api(context):
    async with running_api(context) as api, stream(api.http) as next_event:
        await next_event()
        await publish(context, story(0), story(1))
        last = await next_event()
    async with running_api(context) as api:
        await publish(context, *map(story, range(2, 30)))
        async with stream(api.http, last.id) as next_event:
            assert (await next_event())[:2] == ("ready", last.id)
            assert await signal_ids(next_event, 29) == [f"s{n}" for n in range(1, 30)]


async def test_a_client_that_has_seen_no_signal_can_still_resume(api):
    async with stream(api.http) as next_event:
        ready = await next_event()
    await publish(api.context, story(1))
    async with stream(api.http, ready.id) as next_event:
        await next_event()
        assert await signal_ids(next_event, 1) == ["s1"]


async def test_the_stream_goes_on_from_a_listing(api):
    await publish(api.context, story(1))
    listed = (await api.http.get("/v1/signals")).json()["last_event_id"]
    await publish(api.context, story(2))
    async with api.http.stream("GET", f"/v1/stream?last_event_id={listed}") as response:
        signal = await anext(line async for line in response.aiter_lines() if '"story_id"' in line)
    assert '"id":"s2"' in signal


async def test_a_client_that_was_away_too_long_is_told_so(memory_context):
    context = dataclasses.replace(memory_context, cache=MemoryCache(Settings(cache_max_signals=2)))
    async with running_api(context) as api:
        await publish(context, story(0))
        last_id = str(await context.cache.last_event_id())
        await publish(context, story(1), story(2), story(3))
        async with stream(api.http, last_id) as next_event:
            assert [(await next_event()).name for _ in range(2)] == ["ready", "reset"]
            await publish(context, story(4))
            assert await signal_ids(next_event, 1) == ["s4"]


@pytest.mark.parametrize("last_id", ["nonsense", "-1", "9" * 18, "9" * 5_000], ids=len)
async def test_an_id_that_was_never_issued_gets_a_reset(api, last_id):
    async with stream(api.http, last_id) as next_event:
        assert [(await next_event()).name for _ in range(2)] == ["ready", "reset"]


async def test_a_connected_client_is_told_of_a_flush(context):
    async with running_api(context) as api, stream(api.http) as next_event:
        await publish(context, story(1))
        assert [(await next_event()).name for _ in range(2)] == ["ready", "signal"]
        await context.cache.clear()
        assert (await next_event()).name == "reset"


async def test_the_stream_takes_the_listings_filters(api):
    async with stream(api.http, ticker="zeta", urgency="FLASH", view="brief") as next_event:
        await next_event()
        await publish(api.context, story(1, "ZETA"), story(2, "ACME", "FLASH"))
        await publish(api.context, story(3, "ZETA", "FLASH"))
        event = await next_event()
    assert event.data["id"] == "s3"
    assert "thesis" not in event.data["cards"][0]


async def test_streams_are_limited_and_a_closed_one_frees_its_place(memory_context):
    async def status():
        async with api.http.stream("GET", "/v1/stream") as response:
            return response.status_code

    async def is_free():
        return await status() == 200

    async with running_api(memory_context, api_max_streams=1) as api:
        async with stream(api.http):
            assert await status() == 429
        await eventually(is_free)


async def test_a_client_that_stops_reading_is_cut_off_and_delays_nobody(memory_context, caplog):
    dropped = metrics.SLOW_STREAMS._value.get()
    loop = asyncio.get_running_loop()
    async with running_api(memory_context, api_timeout_ms=3_000) as api:
        with socket.socket() as stalled:
            stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4_096)
            stalled.setblocking(False)
            await loop.sock_connect(stalled, ("127.0.0.1", api.port))
            request = b"GET /v1/stream?last_event_id=0 HTTP/1.1\r\nHost: localhost\r\n\r\n"
            await loop.sock_sendall(stalled, request)
            large = [story(n, metadata={"padding": "x" * 800_000}) for n in range(20)]
            await publish(api.context, *large)
            async with stream(api.http) as next_event:
                await next_event()
                await publish(api.context, story(99))
                assert await signal_ids(next_event, 1) == ["s99"]
            await eventually(lambda: metrics.SLOW_STREAMS._value.get() > dropped)
            received = 0
            with suppress(ConnectionError):
                while chunk := await loop.sock_recv(stalled, 2**20):
                    received += len(chunk)
    assert received < sum(len(each.encode()) for each in large)
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
