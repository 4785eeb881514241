"""One HTTP request, within the limits on size and time. Every failure is a `FeedError`."""

import asyncio
import datetime as dt
from collections.abc import Mapping

import httpx

from newsjury.formats.files.decoding import GZIP, ZIP
from newsjury.providers.back_off import wait_in
from newsjury.providers.http import USER_AGENT, Reply, TooLargeError, fetch
from newsjury.reading.text.markup import plain_text
from newsjury.runtime.settings import Settings
from newsjury_feeds.errors import FeedError, Kind
from newsjury_feeds.secrets import Secrets

MAX_QUOTED_CHARS = 160
KINDS: dict[int, Kind] = {
    401: "refused",
    402: "refused",
    403: "refused",
    404: "not_found",
    410: "not_found",
    429: "rate_limited",
    432: "rate_limited",  # Tavily's status for a plan that is used up.
    433: "rate_limited",
}


class Web:
    def __init__(self, client: httpx.AsyncClient, settings: Settings) -> None:
        self.secrets = Secrets(settings)
        self._client = client
        self._seconds = settings.feed_timeout_seconds
        self._max_bytes = settings.feed_max_bytes

    async def send(self, request: httpx.Request, now: dt.datetime, *, redirects: bool) -> Reply:
        """Returns a reply with status 2xx or 304, with secrets masked in its body."""
        request.headers.setdefault("User-Agent", USER_AGENT)
        request.headers.setdefault("Accept", "*/*")
        try:
            async with asyncio.timeout(self._seconds):
                reply = await fetch(self._client, request, self._max_bytes, redirects=redirects)
        except TimeoutError:
            raise FeedError("timeout", f"no whole reply within {self._seconds:g} s") from None
        except TooLargeError as error:
            raise FeedError("too_large", str(error)) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = str(error) or type(error).__name__
            raise FeedError("unreachable", f"cannot read {request.url.host}: {cause}") from None
        body = self.secrets.mask_data(reply.body)
        if not httpx.codes.is_success(reply.status) and reply.status != httpx.codes.NOT_MODIFIED:
            raise refusal(reply.status, reply.headers, body, now)
        if body.startswith((GZIP, ZIP)):  # The file readers would unpack it past the size limit.
            raise FeedError("malformed", "the reply is an archive")
        return reply._replace(body=body)


def refusal(status: int, headers: Mapping[str, str], body: bytes, now: dt.datetime) -> FeedError:
    kind = KINDS.get(status, "server_error" if status >= 500 else "rejected")
    quoted = plain_text(body[:4_000].decode(errors="replace"))[:MAX_QUOTED_CHARS]
    asked = headers.get("retry-after")
    if asked is None and kind == "rate_limited":
        asked = headers.get("x-ratelimit-reset")
    return FeedError(
        kind, f"HTTP {status}: {quoted}".rstrip(": "), wait_in(asked or "", now), status
    )
