"""Alpaca's news by WebSocket. One poll lasts as long as its connection."""

import asyncio
import datetime as dt
import json
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException

from newsjury.providers.http import USER_AGENT
from newsjury_feeds.errors import FeedError, Kind
from newsjury_feeds.feed import Feed, Job, always
from newsjury_feeds.http import refusal
from newsjury_feeds.poll import Poll
from newsjury_feeds.sources.alpaca.rest import KEYS, key_headers

SUBSCRIBE = json.dumps({"action": "subscribe", "news": ["*"]})
ERROR_KINDS: dict[int, Kind] = {401: "refused", 402: "refused", 406: "rate_limited", 409: "refused"}
"""The failure for each of Alpaca's codes. 406 means that the one connection is in use."""


class _NoRedirects(connect):
    """A redirect would carry the keys to whatever host it names."""

    def process_redirect(self, exc: Exception) -> Exception | str:
        return exc


async def _fetch(poll: Poll) -> None:
    settings = poll.settings
    await poll.gate.admit()
    try:
        async with _NoRedirects(
            f"{settings.alpaca_stream_url}/v1beta1/news",
            additional_headers=key_headers(poll),
            user_agent_header=USER_AGENT,
            open_timeout=settings.feed_timeout_seconds,
            close_timeout=1,
            max_size=settings.feed_max_bytes,
        ) as socket:
            while True:
                await _read_frame(poll, socket)
    except InvalidStatus as error:
        reply = error.response
        headers = {name.lower(): value for name, value in reply.headers.raw_items()}
        body = poll.web.secrets.mask_data(bytes(reply.body or b""))
        raise refusal(reply.status_code, headers, body, poll.now) from None
    except (WebSocketException, OSError) as error:
        cause = str(error) or type(error).__name__
        raise FeedError("unreachable", f"the stream is closed: {cause}") from None


async def _read_frame(poll: Poll, socket: ClientConnection) -> None:
    seconds = poll.settings.feed_silence_seconds
    try:
        async with asyncio.timeout(seconds):
            frame = poll.web.secrets.mask_data(await socket.recv(decode=False))
    except TimeoutError:
        raise FeedError("silent", f"the stream sent nothing for {seconds:g} s") from None
    messages: list[dict[str, Any]] = json.loads(frame)
    for message in messages:
        if message["T"] == "error":
            kind = ERROR_KINDS.get(message.get("code", 0), "error_reply")
            raise FeedError(kind, f"the stream sent an error: {message.get('msg')}")
        if message.get("msg") == "authenticated":
            await socket.send(SUBSCRIBE)
    if stories := [message for message in messages if message["T"] == "n"]:
        poll.news += poll.news_in(poll.source(json.dumps(stories).encode()))
    if stories or any(message["T"] == "subscription" for message in messages):
        await poll.deliver(poll)


FEED = Feed("alpaca_stream", always(Job("news", _fetch, dt.timedelta(seconds=2))), needs=KEYS)
