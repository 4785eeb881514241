"""What counts as new, and from when a live fact is known."""

import datetime as dt

import pytest

from newsjury.events.facts.context import Article, MacroValue
from newsjury.events.facts.prices import Halt
from newsjury.formats.files.source import knowing
from newsjury.stories.validation import check_record
from newsjury_feeds.provider import DAY, HOUR, MINUTE
from tests.feeds import data_providers as data
from tests.feeds import news_providers as news
from tests.feeds.rig import NOW


def offer(server, *stories):
    server.answer = lambda _: news.rss_of(stories)


async def headlines(rig):
    return [item.headline for item in await rig.news()]


async def test_a_first_poll_publishes_the_last_hour_and_archives_older_stories(server, start):
    offer(
        server,
        ("Nvidia wins an order", NOW - 59 * MINUTE),
        ("Nvidia loses an order", NOW - 61 * MINUTE),
        ("Intel loses an order", NOW - DAY),
        ("Nvidia did something, some day", None),
    )
    rig = await start("rss")
    await rig.poll()
    await rig.poll()
    assert await headlines(rig) == ["Nvidia wins an order"]
    archive = [(a.subject, a.headline, a.known_at) for a in await rig.facts(Article)]
    assert archive == [("NVDA", "Nvidia loses an order", NOW - 61 * MINUTE)]


async def test_an_undated_story_is_news_if_it_was_not_there_before(server, start):
    offer(server, ("Old", None))
    rig = await start("rss")
    await rig.poll()
    offer(server, ("New", None), ("Old", None))
    await rig.poll()
    assert await headlines(rig) == ["New"]


async def test_after_an_outage_only_the_last_36_hours_are_caught_up_oldest_first(server, start):
    offer(server)
    rig = await start("rss")
    await rig.poll()
    later = rig.clock.time = NOW + 7 * DAY
    offer(server, ("Today", later), ("Yesterday", later - 35 * HOUR), ("Gone", later - 37 * HOUR))
    await (await start("rss")).poll()
    assert await headlines(rig) == ["Yesterday", "Today"]


@pytest.mark.parametrize("moves_on", [False, True])
async def test_a_story_updated_in_the_future_is_published_once_without_that_time(
    server, start, moves_on
):
    def answer(_):
        updated_at = (rig.clock.now() if moves_on else NOW) + HOUR
        return {"news": [news.alpaca_story(1) | {"updated_at": f"{updated_at:%FT%TZ}"}]}

    rig, server.answer = await start("alpaca"), answer
    await rig.poll()
    await rig.poll()
    rig.clock.time = NOW + 2 * HOUR
    assert (await (await start("alpaca")).poll()).error == ""
    (story,) = await rig.news()
    assert (story.headline, story.updated_at) == (news.headline(1), None)
    check_record(story.encode(), NOW)


async def test_an_update_that_is_ahead_by_a_clocks_error_keeps_its_time(server, start):
    updated_at = NOW + 4 * MINUTE
    story = news.alpaca_story(1) | {"updated_at": f"{updated_at:%FT%TZ}"}
    server.answer = lambda _: {"news": [story]}
    rig = await start("alpaca")
    await rig.poll()
    assert [item.updated_at for item in await rig.news()] == [updated_at]


async def test_a_later_poll_asks_only_from_a_little_before_the_last(server, start):
    server.answer = lambda request: news.alpaca(request, [])
    rig = await start("alpaca")
    await rig.poll()
    await rig.poll()
    asked = [request.query["start"] for request in server.requests]
    assert asked == ["2025-03-12T20:00:00Z", "2025-03-12T20:50:00Z"]


async def test_a_story_in_two_tickers_feeds_is_published_once(server, start):
    offer(server, ("AMD gains on Nvidia", NOW))
    rig = await start("headlines", ["AMD", "BRK.B"])
    await rig.poll()
    assert [request.query["s"] for request in server.requests] == ["AMD", "BRK-B"]
    assert await headlines(rig) == ["AMD gains on Nvidia"]


async def test_a_revised_story_is_published_again(server, start):
    story = news.alpaca_story(1)
    server.answer = lambda _: {"news": [story], "next_page_token": None}
    rig = await start("alpaca")
    await rig.poll()
    story |= {"updated_at": "2025-03-12T20:59:00Z", "summary": "Now with figures."}
    await rig.poll()
    assert [item.body for item in await rig.news()] == [None, "Now with figures."]


async def test_a_value_is_known_from_its_release_but_no_later_than_we_saw_it(server, start):
    server.answer = lambda _: "observation_date,CPIAUCSL\n2025-01-01,300\n2025-02-01,301\n"
    rig = await start("fred", fred_series=["cpiaucsl"])
    await rig.poll()
    january, february = await rig.facts(MacroValue)
    assert january.known_at.date() == dt.date(2025, 2, 20)
    assert february.known_at == NOW


async def test_a_value_that_comes_out_late_is_not_dated_back(server, start):
    rig = await start("fred")
    for numbers in ([1], [1, 2]):
        server.answer = lambda request, numbers=numbers: data.fred(request, numbers)
        await rig.poll()
    assert (await rig.facts(MacroValue))[1].known_at == NOW + 2 * HOUR


async def test_a_revision_is_known_from_when_we_saw_it_and_leaves_the_past_alone(server, start):
    rig = await start("fred")
    for value in (4.1, 4.2, 4.2, 4.1):
        server.answer = lambda _, value=value: f"observation_date,DGS10\n2025-03-03,{value}\n"
        await rig.poll()
    versions = knowing(await rig.facts()).history(MacroValue, "DGS10")
    assert [(row.value, row.known_at) for row in versions] == [
        (4.1, dt.datetime(2025, 3, 4, 22, tzinfo=dt.UTC)),
        (4.2, NOW + 2 * HOUR),
        (4.1, NOW + 6 * HOUR),
    ]


async def test_a_halt_lasts_until_its_announced_end_and_is_news_if_watched(server, start):
    rows = [data.halt("NVDA", "16:55:00.000"), data.halt("ZZZA", "16:56:00.000")]
    server.answer = lambda _: data.halts_of(rows)
    rig = await start("halts")
    await rig.poll()
    rows[0] |= {"ResumptionDate": "03/12/2025", "ResumptionTradeTime": "17:30:00"}
    await rig.poll()
    await rig.poll()
    versions = [halt for halt in await rig.facts(Halt) if halt.subject == "NVDA"]
    assert [halt.known_at for halt in versions] == [NOW - 5 * MINUTE, NOW + 30 * MINUTE]
    assert await headlines(rig) == ["Trading halted in Nvidia ($NVDA): news pending"]
