import gzip
import tracemalloc
import zlib

import httpx
import pytest

from newsjury.providers.http import TooLargeError, fetch
from tests.feeds.server import Reply, serving

LIMIT = 100_000
GZIP = {"Content-Encoding": "gzip"}


@pytest.fixture(scope="module")
def inflating():
    """50 MB in fewer bytes than the limit."""
    return gzip.compress(bytes(50_000_000))


@pytest.fixture
async def get():
    async with httpx.AsyncClient(trust_env=False) as client:
        with serving() as server:

            async def get(*replies, **options):
                waiting = iter(replies)
                server.answer = lambda _: next(waiting)
                return await fetch(client, httpx.Request("GET", server.url), LIMIT, **options)

            yield get


@pytest.fixture
def peak_bytes(get, inflating):
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()


@pytest.mark.parametrize(
    ("encoding", "pack"), [("identity", bytes), ("gzip", gzip.compress), ("Deflate", zlib.compress)]
)
async def test_the_limit_counts_decompressed_bytes_exactly(get, encoding, pack):
    headers = {"Content-Encoding": encoding}
    assert (await get(Reply(pack(b"x" * LIMIT), 200, headers))).body == b"x" * LIMIT
    with pytest.raises(TooLargeError, match="over 100,000 bytes"):
        await get(Reply(pack(b"x" * (LIMIT + 1)), 200, headers))


async def test_a_reply_is_never_inflated_past_the_limit(get, inflating, peak_bytes):
    with pytest.raises(TooLargeError):
        await get(Reply(inflating, 200, GZIP))
    twice = Reply(gzip.compress(inflating), 200, {"Content-Encoding": "gzip, gzip"})
    assert (await get(twice)).body == twice.body
    redirect = Reply(inflating, 302, {"Location": "/next", **GZIP})
    assert (await get(redirect, Reply(b"there"), redirects=True)).body == b"there"
    assert peak_bytes() < 10_000_000


async def test_a_body_that_is_not_the_gzip_it_claims_to_be_is_an_error(get):
    with pytest.raises(httpx.DecodingError):
        await get(Reply(b"plain text", 200, GZIP))


async def test_redirects_are_followed_only_on_request_and_not_for_ever(get):
    redirect = Reply(status=302, headers={"Location": "/again"})
    assert (await get(redirect)).status == 302
    with pytest.raises(httpx.TooManyRedirects):
        await get(*[redirect] * 30, redirects=True)
