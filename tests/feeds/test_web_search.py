"""The Tavily client, against a local server."""

import datetime as dt
import json

import httpx
import pytest

from newsjury.providers.web_search import WebSearchError, search
from tests.feeds.rig import KEY, local_settings
from tests.feeds.server import Reply


@pytest.fixture
async def ask(settings, server):
    async with httpx.AsyncClient(verify=False) as client:
        yield lambda query="Acme", seconds=60, **values: search(
            client, local_settings(settings, server.url, **values), query, "week", seconds
        )


async def test_results_come_typed_and_a_bad_date_is_left_out(server, ask):
    dates = ["Tue, 15 Oct 2024 15:20:00 GMT", "last week", None]
    server.answer = lambda _: {
        "results": [{"title": "T", "url": "u", "published_date": d} for d in dates]
    }
    found = [result.published_at for result in await ask("x" * 999)]
    assert found == [dt.datetime(2024, 10, 15, 15, 20, tzinfo=dt.UTC), None, None]
    (request,) = server.requests
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert len(json.loads(request.body)["query"]) == 400


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply({"detail": {"error": f"bad key {KEY}"}}, 401), "HTTP 401"),
        (Reply({"detail": {"error": f"bad key {KEY}"}}), "not a list of results"),
        (Reply(b" " * 2_000_000), "too large"),
    ],
)
async def test_a_failure_names_its_cause_and_never_the_key(server, ask, reply, cause):
    server.answer = lambda _: reply
    with pytest.raises(WebSearchError, match=cause) as failure:
        await ask()
    assert KEY not in str(failure.value)


async def test_a_search_ends_at_its_deadline(server, ask):
    server.answer = lambda _: server.closing.wait()
    with pytest.raises(WebSearchError, match="did not answer"):
        await ask(seconds=0.1)


async def test_without_a_key_nothing_is_sent(server, ask):
    with pytest.raises(WebSearchError, match="NEWSJURY_TAVILY_API_KEY"):
        await ask(tavily_api_key=None)
    assert server.requests == []
