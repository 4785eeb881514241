"""Alpaca's stream, against a local WebSocket server that speaks its protocol."""

import asyncio
import json

import pytest
from websockets.asyncio.server import serve

from tests.feeds.news_providers import alpaca_story, headline
from tests.feeds.rig import KEY, errors, everything_on
from tests.support.waiting import eventually


def frame(*numbers):
    return json.dumps([{"T": "n", **alpaca_story(number)} for number in numbers])


class Stream:
    """Sends `frames` to each subscriber, and then closes or stays silent."""

    def __init__(self):
        self.frames, self.stays_open, self.status, self.connections = [], False, None, 0

    def check(self, connection, request):
        self.connections += 1
        status = self.status if request.headers["APCA-API-SECRET-KEY"] == KEY else 401
        if status:
            reply = connection.respond(status, f"not now, {KEY}")
            reply.headers.update({"Retry-After": "600", "Location": f"{self.url}/elsewhere"})
            return reply
        return None

    async def talk(self, socket):
        for greeting in ("connected", "authenticated"):
            await socket.send(json.dumps([{"T": "success", "msg": greeting}]))
        if json.loads(await socket.recv()) == {"action": "subscribe", "news": ["*"]}:
            for text in ['[{"T": "subscription", "news": ["*"]}]', *self.frames]:
                await socket.send(text)
        if self.stays_open:
            await socket.wait_closed()


@pytest.fixture
async def stream():
    stream = Stream()
    async with serve(stream.talk, "127.0.0.1", 0, process_request=stream.check) as server:
        stream.url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield stream


@pytest.fixture
def connect(start, stream):
    return lambda **values: start("alpaca_stream", alpaca_stream_url=stream.url, **values)


async def headlines(rig):
    return [item.headline for item in await rig.news()]


async def test_stories_are_published_as_they_come_and_once_across_restarts(stream, connect):
    stream.frames = [frame(1), "[]", frame(2, 3), frame(1)]
    await (await connect()).poll()
    stream.frames = [frame(3), frame(4)]
    rig = await connect()
    await rig.poll()
    assert await headlines(rig) == [headline(n) for n in (1, 2, 3, 4)]


async def test_a_silent_socket_is_counted_and_opened_anew_after_a_jittered_wait(stream, connect):
    stream.stays_open = True
    rig, before, waits = (
        await connect(feed_silence_seconds=0.2),
        errors("alpaca_stream", "silent"),
        [],
    )
    for _ in range(3):
        cursor = await rig.poll()
        waits.append(cursor.due_at - rig.clock.now())
    assert cursor.error == "the stream sent nothing for 0.2 s"
    assert errors("alpaca_stream", "silent") == before + 3
    assert stream.connections == 3
    assert len(set(waits)) == 3


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ('[{"T": "error", "code": 406, "msg": "connection limit exceeded"}]', "rate_limited"),
        (f'[{{"T": "error", "code": 402, "msg": "auth failed for {KEY}"}}]', "refused"),
        ('[{"T": "n", "headl', "malformed"),
        ('{"T": "n"}', "malformed"),
    ],
)
async def test_a_bad_frame_is_a_failure_that_loses_no_earlier_story(stream, connect, text, kind):
    stream.frames = [frame(1), text]
    rig, before = await connect(), errors("alpaca_stream", kind)
    await rig.poll()
    assert errors("alpaca_stream", kind) == before + 1
    assert await headlines(rig) == [headline(1)]
    assert KEY not in await everything_on(rig.context)


async def test_a_429_at_the_handshake_is_waited_out(stream, connect):
    stream.status = 429
    rig = await connect()
    cursor = await rig.poll()
    assert cursor.error == "HTTP 429: not now, REDACTED"
    assert (cursor.due_at - rig.clock.now()).total_seconds() == 600


async def test_the_keys_follow_no_redirect(stream, connect):
    stream.status = 302
    assert (await (await connect()).poll()).error.startswith("HTTP 302")
    assert stream.connections == 1


async def test_a_story_is_on_the_log_while_the_socket_is_still_open(stream, connect):
    stream.frames, stream.stays_open = [frame(1)], True
    rig = await connect()
    polling = asyncio.create_task(rig.poll())
    assert await eventually(lambda: headlines(rig)) == [headline(1)]
    assert not polling.done()
    polling.cancel()
