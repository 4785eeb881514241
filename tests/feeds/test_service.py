"""The whole service, in real time."""

import asyncio
import datetime as dt
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

import pytest

from newsjury.errors import UserError
from newsjury.runtime.event_log.port import Outgoing, append
from newsjury.runtime.state.fencing import LeaseLostError
from newsjury.runtime.watchlist import set_watchlist
from newsjury_feeds.service import serve
from newsjury_feeds.sources import FEEDS
from newsjury_feeds.status import check_feeds
from tests.feeds import data_providers as data
from tests.feeds import news_providers as news
from tests.feeds.rig import NOW, errors, facts_on, metric, news_on
from tests.feeds.server import Reply
from tests.support.waiting import eventually

UNPACED = [replace(feed, pace=0) for feed in FEEDS]


@asynccontextmanager
async def replica(context):
    task = asyncio.create_task(serve(context, UNPACED))
    try:
        yield task
    finally:
        context.stop.set()
        with suppress(asyncio.CancelledError):
            await task


def fresh(*headlines):
    return news.rss_of((headline, dt.datetime.now(dt.UTC)) for headline in headlines)


async def doctor(context, name, words):
    """The check of this name, once it says these words."""

    async def look():
        found = [c for c in await check_feeds(context) if c.name == name and words in c.detail]
        return found and found[0]

    return await eventually(look)


async def published(context, count):
    async def look():
        return len(items := await news_on(context)) >= count and items

    return await eventually(look)


async def test_failing_sources_stop_no_other_and_show_in_doctor_and_metrics(
    memory_context, configure, server
):
    def answer(request):
        if "press_monetary" in request.path:
            server.closing.wait()
        refusals = {"/rss.aspx": Reply(status=403), "/v1beta1/news": Reply(status=429)}
        return refusals.get(request.path) or fresh(f"Story {len(server.requests)}")

    server.answer, before = answer, errors("halts", "refused")
    chosen = "rss,halts,alpaca,federal_reserve"
    context = configure(memory_context, feeds=chosen, feed_seconds={"rss": 0.01})
    async with replica(context):
        await published(context, 3)
        assert (
            await doctor(context, "feed halts", "HTTP 403; last success never")
        ).status == "warning"
        assert (await doctor(context, "feed alpaca", "HTTP 429")).status == "warning"
        assert (await doctor(context, "feed rss", " s ago, last item ")).status == "ok"
        assert errors("halts", "refused") > before
        assert (metric("feed_up", source="halts"), metric("feed_up", source="rss")) == (0, 1)
        assert context.health.why_not_ready() == []
    await doctor(context, "feeds", "not running")


async def test_seconds_since_the_last_item_grow_while_a_source_is_quiet(
    memory_context, configure, server
):
    server.answer = lambda _: fresh("The only story")
    context = configure(memory_context, feeds="rss", feed_seconds={"rss": 0.05})

    def since(what):
        return metric(f"feed_seconds_since_{what}", source="rss")

    async with replica(context):
        await eventually(lambda: since("item") - since("success") > 0.5)


async def test_watching_a_ticker_brings_its_bars_then_its_news_then_a_review(
    memory_context, configure, server
):
    bars_when_asked_for_news = []

    def answer(request):
        if "headline" not in request.path:
            return data.yahoo(request, [1, 2, 3])
        bars_when_asked_for_news.append(metric("feed_facts_total", source="yfinance") - before)
        return fresh("Nvidia wins an order")

    server.answer, before = answer, metric("feed_facts_total", source="yfinance")
    context = configure(memory_context, feeds="headlines,reviews,yfinance")
    async with replica(context):
        await doctor(context, "feeds", "headlines, yfinance, reviews idle: the watchlist is empty")
        assert server.requests == []
        await set_watchlist(context, ["NVDA"])
        assert [item.kind for item in await published(context, 2)] == ["news", "review"]
        assert bars_when_asked_for_news[0] == 6
        assert {bar.subject for bar in await facts_on(context)} == {"NVDA", "SPY"}
        await set_watchlist(context, [])
        await doctor(context, "feeds", "idle: the watchlist is empty")


async def test_a_data_provider_that_is_down_does_not_hold_news_back(
    memory_context, configure, server
):
    server.answer = lambda r: fresh("A story") if "feed.xml" in r.path else Reply(status=503)
    context = configure(memory_context, feeds="rss,fred", fred_series="DGS10,DGS2,VIXCLS")
    async with replica(context):
        await published(context, 1)
        assert len(server.asked("fredgraph")) == 1


async def two_replicas(context, configure, server):
    """Each gives its own key, so that the server can tell who asks."""
    server.answer = lambda _: []
    await set_watchlist(context, ["NVDA"])
    quick = {"feeds": "finnhub", "feed_seconds": {"finnhub": 0.02}}
    return {key: configure(context, finnhub_api_key=key, **quick) for key in ("first", "second")}


def askers(server):
    return [request.headers["X-Finnhub-Token"] for request in server.requests]


async def group_has_settled(context):
    return await context.log.members(context.topics.group("feeds")) == 2


async def only_one_polls_and_the_other_takes_over(context, configure, server):
    contexts = await two_replicas(context, configure, server)
    async with replica(contexts["first"]), replica(contexts["second"]):
        await eventually(lambda: group_has_settled(context))
        settled = len(server.requests) + 1  # One request may have been under way.
        await eventually(lambda: len(server.requests) > settled + 20)
        (leader,) = set(askers(server)[settled:])
        contexts[leader].stop.set()
        await eventually(lambda: askers(server)[-1] != leader)
        assert metric("feeds_active") == 1


async def test_only_one_replica_polls_and_the_other_takes_over(memory_context, configure, server):
    await only_one_polls_and_the_other_takes_over(memory_context, configure, server)


@pytest.mark.servers
async def test_only_one_replica_polls_on_kafka_too(server_context, configure, server):
    await only_one_polls_and_the_other_takes_over(server_context, configure, server)


async def test_a_standby_takes_over_from_a_replica_that_died(memory_context, configure, server):
    contexts = await two_replicas(memory_context, configure, server)
    async with replica(contexts["first"]) as first:
        await eventually(lambda: server.requests)
        first.cancel()
    async with replica(contexts["second"]):
        await eventually(lambda: "second" in askers(server))


@pytest.mark.parametrize("requests", [0, 1])
async def test_a_replaced_replica_makes_no_request_and_publishes_nothing(server, start, requests):
    async def holds(generation):
        return len(server.requests) < requests

    server.answer = lambda _: news.rss_of([("Rates are held", NOW)])
    rig = await start("federal_reserve")
    rig.lease._member.holds = holds
    with pytest.raises(LeaseLostError):
        await rig.poll()
    assert (len(server.requests), await rig.news()) == (requests, [])


async def test_unreadable_records_on_the_topic_stop_nothing(memory_context, configure, server):
    server.answer = lambda _: fresh("Rates are held")
    context = configure(memory_context, feeds="federal_reserve")
    keys = (b"status", b"cursor/federal_reserve/releases", b"allowance/federal_reserve")
    await append(context.log, [Outgoing(context.topics.cursors, key, b"[1") for key in keys])
    async with replica(context):
        assert [item.kind for item in await published(context, 1)] == ["policy"]


async def test_a_misspelt_source_is_refused_at_the_start(memory_context, configure):
    with pytest.raises(UserError, match="NEWSJURY_FEEDS: no source is called 'alpacca'; there are"):
        await serve(configure(memory_context, feeds="alpacca"))
