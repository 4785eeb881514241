"""Daily caps, and what is particular to the sources with keys."""

import datetime as dt
import json
import re

import pytest

from newsjury.events.facts.context import SocialPost
from newsjury.events.facts.research import Research
from newsjury_feeds.provider import DAY, HOUR
from tests.feeds import data_providers as data
from tests.feeds import news_providers as news
from tests.feeds.rig import NOW
from tests.feeds.server import Reply
from tests.support.data import REAL_DATA, needs_real_data

MIDNIGHT = dt.datetime(2025, 3, 13, tzinfo=dt.UTC)


async def test_the_credit_cap_survives_a_restart_and_ends_with_the_day(server, start):
    server.answer = lambda _: []
    rig = await start("sectors", ["BBCA.JK"], sectors_daily_credits=9)
    await rig.poll("BBCA.JK quarters")
    rig = await start("sectors", ["BBCA.JK"], sectors_daily_credits=9)
    refused = await rig.poll("BBCA.JK bars", "BBCA.JK brokers")
    assert refused.error == "today's cap of 9 is used up (NEWSJURY_SECTORS_DAILY_CREDITS)"
    assert (len(server.requests), refused.due_at) == (2, MIDNIGHT)
    assert (await rig.poll("BBCA.JK brokers")).polled_at == MIDNIGHT


async def test_a_credit_is_booked_before_it_is_spent(server, start):
    rig = await start("sectors", ["BBCA.JK"])
    gate, booked = rig.pollers["movers"].gate, []
    server.answer = lambda _: booked.append(gate.spent_today) or []
    await rig.poll("movers")
    assert booked == [2]


async def test_a_billed_404_is_not_asked_for_again_within_the_day(server, start):
    rig = await start("sectors", ["BBCX.JK"])
    assert (await rig.poll("BBCX.JK bars")).due_at >= NOW + DAY


@needs_real_data
async def test_every_sectors_job_fits_the_vendors_spec_and_reads_its_example(server, start):
    folder = REAL_DATA / "idx/sectors_api"
    spec = json.loads((folder / "openapi.json").read_bytes())["paths"]

    def answer(request):
        for path in sorted(spec, key=lambda path: "{" in path):
            if re.fullmatch(re.sub(r"\{\w+\}", r"\\w+", path), request.path):
                known = {parameter["name"] for parameter in spec[path]["get"]["parameters"]}
                name = re.sub(r"[{}]", "", path[4:-1]).replace("/", "_")
                example = (folder / "examples" / f"{name}.json").read_text()
                last_page = re.sub(r'"has_next":\s*true', '"has_next": false', example)
                return last_page if request.query.keys() <= known else Reply(status=400)
        return Reply(status=404)

    server.answer = answer
    rig = await start("sectors", ["BBCA.JK"])
    rig.clock.time = NOW + 600 * DAY
    await rig.poll(*(job for job in rig.pollers if job != "news"))
    assert (await rig.poll("news")).error == ""
    del rig.pollers["news"]
    assert [job for job, poller in rig.pollers.items() if not poller.cursor.item_at] == []


async def test_sectors_is_asked_three_hours_after_each_close_and_never_kept_to_a_part_day(
    server, start
):
    rows = [{"symbol": "BBCA.JK", "date": f"2025-03-{d}", "close": d} for d in (11, 12, 13)]
    server.answer = lambda _: rows
    rig = await start("sectors", ["BBCA.JK"])
    cursor = await rig.poll("BBCA.JK bars")
    assert [bar.close for bar in await rig.facts()] == [11, 12]
    assert cursor.due_at == MIDNIGHT + 12 * HOUR


async def test_newsapis_refusal_of_a_second_page_keeps_the_first(server, start):
    refusal = Reply({"status": "error", "code": "maximumResultsReached"}, 426)
    numbers = list(range(150, 0, -1))
    server.answer = lambda r: news.newsapi(r, numbers) if r.query["page"] == "1" else refusal
    rig = await start("newsapi")
    assert (await rig.poll()).error == ""
    assert len(await rig.news()) == 100


async def test_newsapi_is_asked_for_every_watched_company_within_its_limit(server, start):
    server.answer = lambda request: news.newsapi(request, [])
    unknown = [f"ZZ{a}{b}" for a in "ABCDEFGH" for b in "ABCDEFGH"]
    await (await start("newsapi", ["TSM", *unknown])).poll()
    queries = [request.query["q"] for request in server.requests]
    assert [len(query) <= 500 for query in queries] == [True, True]
    assert all(f'"{name}"' in " ".join(queries) for name in ["TSMC", *unknown])


async def test_polygons_key_goes_to_no_address_that_a_reply_names(server, start):
    server.answer = lambda request: news.polygon(request, [3, 2, 1])
    await (await start("polygon")).poll()
    assert [request.path for request in server.requests] == ["/v2/reference/news"] * 2


async def test_alpha_vantages_zone_is_a_setting(server, start):
    server.answer = lambda request: news.alpha_vantage(request, [0])
    rig = await start("alpha_vantage", alpha_vantage_timezone="America/New_York")
    await rig.poll()
    assert [item.published_at for item in await rig.news()] == [news.time_of(0) + 4 * HOUR]


async def test_reddit_logs_in_once_and_again_when_its_token_is_refused(server, start):
    rig = await start("reddit")
    for refuses in (False, False, True, False):
        server.answer = lambda r, no=refuses: Reply(status=401) if no else data.reddit(r, [1])
        await rig.poll()
    assert len(server.asked("access_token")) == 2
    assert [post.subject for post in await rig.facts(SocialPost)] == ["NVDA"]


@pytest.mark.parametrize(
    ("name", "answer"), [("stocktwits", data.stocktwits), ("reddit", data.reddit)]
)
async def test_social_paging_stops_at_what_was_read_before(server, start, name, answer):
    server.answer = lambda request: answer(request, [5, 4, 3, 2, 1])
    rig = await start(name)
    await rig.poll()
    server.requests.clear()
    server.answer = lambda request: answer(request, [6, 5, 4, 3, 2, 1])
    await rig.poll()
    assert len(server.requests) == 1


async def test_research_is_dated_when_found_toned_and_about_the_company(server, start):
    pages = {
        "https://a.example/good": "Nvidia beats estimates and raises its outlook",
        "https://a.example/bad": "Nvidia shares plunge after weak guidance",
        "https://a.example/other": "Ten recipes for spring",
        "javascript:alert(1)": "Nvidia wins an order",
    }
    server.answer = lambda _: {"results": [{"url": u, "title": t} for u, t in pages.items()]}
    rig = await start("tavily")
    cursor = await rig.poll("NVDA narrative")
    good, bad = await rig.facts(Research)
    assert good.tone > 0 > bad.tone
    assert (good.topic, good.known_at, cursor.due_at) == ("narrative", NOW, NOW + DAY)
    assert "Nvidia (NVDA)" in json.loads(server.requests[0].body)["query"]
