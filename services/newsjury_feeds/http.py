"""One HTTP exchange, within the limits of size and time. Every failure is a `FeedError`."""

import asyncio
import datetime as dt
from collections.abc import Mapping
from contextlib import aclosing
from importlib.metadata import version
from typing import NamedTuple

import httpx

from newsjury.formats.files.decoding import GZIP, ZIP
from newsjury.providers.back_off import wait_in
from newsjury.reading.text.markup import plain_text
from newsjury.runtime.settings import Settings
from newsjury_feeds.errors import FeedError, Kind
from newsjury_feeds.secrets import Secrets

USER_AGENT = f"newsjury/{version('newsjury')}"
QUOTED_CHARS = 160
KINDS: dict[int, Kind] = {
    401: "refused",
    402: "refused",
    403: "refused",
    404: "not_found",
    410: "not_found",
    429: "rate_limited",
    432: "rate_limited",  # Tavily: the plan's limit.
    433: "rate_limited",
}


class Reply(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes


class Web:
    def __init__(self, client: httpx.AsyncClient, settings: Settings) -> None:
        self.secrets = Secrets(settings)
        self._client = client
        self._seconds = settings.feed_timeout_seconds
        self._max_bytes = settings.feed_max_bytes

    async def send(self, request: httpx.Request, now: dt.datetime, *, redirects: bool) -> Reply:
        """A reply with status 2xx or 304."""
        request.headers.setdefault("User-Agent", USER_AGENT)
        request.headers.setdefault("Accept", "*/*")
        request.headers["Accept-Encoding"] = "gzip, deflate"
        try:
            async with asyncio.timeout(self._seconds):
                sending = self._client.send(request, stream=True, follow_redirects=redirects)
                async with aclosing(await sending) as response:
                    body = self.secrets.out_of_data(await self._read(response))
        except TimeoutError:
            raise FeedError("timeout", f"no whole reply within {self._seconds:g} s") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = str(error) or type(error).__name__
            raise FeedError("unreachable", f"cannot read {request.url.host}: {cause}") from None
        if not response.is_success and response.status_code != httpx.codes.NOT_MODIFIED:
            raise refusal(response.status_code, response.headers, body, now)
        if body.startswith((GZIP, ZIP)):  # The file readers would unpack it past the size limit.
            raise FeedError("malformed", "the reply is an archive")
        return Reply(response.status_code, response.headers, body)

    async def _read(self, response: httpx.Response) -> bytes:
        body = bytearray()
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > self._max_bytes:
                raise FeedError("too_large", f"the reply is over {self._max_bytes:,} bytes")
        return bytes(body)


def refusal(status: int, headers: Mapping[str, str], body: bytes, now: dt.datetime) -> FeedError:
    kind = KINDS.get(status, "server_error" if status >= 500 else "rejected")
    words = plain_text(body[:4_000].decode(errors="replace"))[:QUOTED_CHARS]
    asked = headers.get("retry-after")
    if asked is None and kind == "rate_limited":
        asked = headers.get("x-ratelimit-reset")
    return FeedError(
        kind, f"HTTP {status}: {words}".rstrip(": "), wait_in(asked or "", now), status
    )
