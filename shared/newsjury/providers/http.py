"""Reads an HTTP reply without holding more than a set number of bytes."""

import zlib
from contextlib import aclosing
from importlib.metadata import version
from typing import NamedTuple

import httpx

USER_AGENT = f"newsjury/{version('newsjury')}"
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


class TooLargeError(httpx.HTTPError):
    """A reply's body is over the limit, as sent or once decompressed."""


class Reply(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes


async def fetch(
    client: httpx.AsyncClient, request: httpx.Request, max_bytes: int, *, redirects: bool = False
) -> Reply:
    """Follows redirects itself, since httpx would read the body of each without a limit."""
    request.headers["Accept-Encoding"] = "gzip"
    for _ in range(client.max_redirects + 1):
        sending = client.send(request, stream=True, follow_redirects=False)
        async with aclosing(await sending) as response:
            if not (redirects and response.next_request):
                body = await read_capped(response, max_bytes)
                return Reply(response.status_code, response.headers, body)
            request = response.next_request
    raise httpx.TooManyRedirects("too many redirects")


async def read_capped(response: httpx.Response, max_bytes: int) -> bytes:
    """Decompresses the body itself, since httpx would inflate each chunk without a limit."""
    received = bytearray()
    async for chunk in response.aiter_raw():
        received += chunk
        if len(received) > max_bytes:
            break
    body = bytes(received)
    if response.headers.get("content-encoding", "").lower() in ("gzip", "deflate"):
        try:
            body = zlib.decompressobj(_GZIP_OR_ZLIB).decompress(body, max_bytes + 1)
        except zlib.error as error:
            raise httpx.DecodingError(str(error)) from None
    if max(len(received), len(body)) > max_bytes:
        raise TooLargeError(f"the reply is over {max_bytes:,} bytes")
    return body
