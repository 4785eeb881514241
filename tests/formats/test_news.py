import json

import pytest

from newsjury.formats.files.replies import ProviderError
from newsjury.formats.files.source import Source
from newsjury.formats.news import news_in_reply
from tests.support.data import FIXTURES
from tests.support.files import news_at, news_in

HEADLINE, URL, TIME = "Acme cuts its outlook", "https://news.example/1", "2024-03-04T13:05:00Z"

# fmt: off
REPLIES = {
    "Alpaca news": {"news": [{
        "id": 1, "headline": HEADLINE, "created_at": TIME, "updated_at": TIME, "url": URL,
        "symbols": ["ACME"],
    }]},
    "Alpha Vantage news": {"items": "1", "feed": [{
        "title": HEADLINE, "url": URL, "time_published": "20240304T130500",
        "overall_sentiment_score": 0.1,
        "ticker_sentiment": [{"ticker": "ACME"}, {"ticker": "CRYPTO:BTC"}],
    }]},
    "Benzinga news": [{
        "id": 1, "title": HEADLINE, "created": "Mon, 04 Mar 2024 09:05:00 -0400", "url": URL,
        "stocks": [{"name": "ACME"}],
    }],
    "Finnhub news": [{
        "id": 0, "headline": HEADLINE, "datetime": 1709557500, "related": "ACME", "url": URL,
    }],
    "Polygon news": {"status": "OK", "results": [{
        "id": "x", "title": HEADLINE, "published_utc": TIME, "article_url": URL,
        "publisher": {"name": "Example Wire"}, "tickers": ["ACME"],
    }]},
    "GDELT articles": {"articles": [{
        "title": HEADLINE, "seendate": "20240304T130500Z", "url": URL,
    }]},
    "NewsAPI articles": {"status": "ok", "articles": [{
        "title": HEADLINE, "publishedAt": TIME, "url": URL, "urlToImage": None,
        "source": {"id": None, "name": "Example Wire"},
    }]},
    "Sectors news": {"results": [{
        "title": HEADLINE, "timestamp": "2024-03-04T20:05:00", "source": URL, "sub_sector": [],
        "symbols": ["ACME"],
    }]},
}
# fmt: on
TICKERS = {"GDELT articles": None, "NewsAPI articles": None, "Sectors news": ["ACME.JK"]}


def fields(item):
    return item.model_dump(mode="json", exclude_defaults=True)


@pytest.mark.parametrize("provider", REPLIES)
def test_each_providers_reply_is_recognised_and_read(tmp_path, provider):
    (item,), report = news_in(tmp_path, "reply.json", json.dumps(REPLIES[provider]))
    found = fields(item)
    assert (report.loaded[0].format, report.notices) == (provider, [])
    assert (found["headline"], found["url"], found["published_at"]) == (HEADLINE, URL, TIME)
    assert found.get("tickers") == TICKERS.get(provider, ["ACME"])
    assert item.id != "0"


def test_a_live_reply_with_no_stories_differs_from_a_refusal():
    assert news_in_reply(Source("provider", b'{"status": "ok", "articles": []}')) == []
    for refusal in (b'{"Note": "Slow down"}', b"<html>Blocked</html>", b'{"colour": "red"}'):
        with pytest.raises(ProviderError):
            news_in_reply(Source("provider", refusal))


def test_rss_gives_plain_text_utc_times_and_only_ticker_categories():
    (first, second), _ = news_at(FIXTURES / "news" / "feed.rss")
    assert fields(first) == {
        "headline": "Acme & Sons cuts its outlook at the café",
        "published_at": TIME,
        "id": "wire-1",
        "body": "Orders fell 12%.",
        "url": "https://news.example/acme-outlook",
        "source": "Example Wire",
        "tickers": ["ACME"],
    }
    assert fields(second)["published_at"] == "2024-04-25T06:00:00Z"


def test_a_filing_listed_for_two_parties_is_one_item_about_the_company(tmp_path):
    entries = "".join(
        f"<entry><title>4 - {party}</title><updated>2024-03-04T08:05:00-05:00</updated>"
        "<id>urn:tag:sec.gov,2008:accession-number=1</id></entry>"
        for party in ("Doe Pat (0000000001) (Reporting)", "Acme Inc (0000000002) (Issuer)")
    )
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'
    (item,), _ = news_in(tmp_path, "filings.atom", feed)
    assert (item.headline, item.kind) == ("Form 4 filed for Acme Inc", "filing")
    assert fields(item)["published_at"] == TIME


def test_what_a_dry_run_prints_reads_back(tmp_path):
    items, _ = news_at(FIXTURES / "news" / "stories.jsonl")
    assert [item.tickers for item in items] == [("ACME",), ("FICT.PA", "BRK.B"), ("BOLT",)]
    assert news_in(tmp_path, "again", b"\n".join(item.encode() for item in items))[0] == items


@pytest.mark.parametrize(
    ("columns", "cells", "options", "time", "notice"),
    [
        ("date", "2024-03-04", {}, "2024-03-04T23:59:59Z", "end of that day"),
        ("date", "2024-03-04 13:05", {}, TIME, "read as UTC"),
        ("date", "2024-03-04 08:05", {"timezone": "America/New_York"}, TIME, None),
        ("date", "2024-03-04T15:05+02:00", {"timezone": "WIB"}, TIME, None),
        ("date,time", "2024-03-04,8:05 AM ET", {}, TIME, None),
        ("time_utc", "2024-03-04 13:05", {"timezone": "WIB"}, TIME, None),
    ],
)
def test_a_time_is_read_in_its_zone_and_any_assumption_is_told(
    tmp_path, columns, cells, options, time, notice
):
    (item,), report = news_in(tmp_path, "n.csv", f"{columns},title\n{cells},Acme\n", **options)
    assert fields(item)["published_at"] == time
    assert [notice in each.text for each in report.notices] == ([True] if notice else [])


def test_an_undated_story_is_listed_with_its_line(tmp_path):
    items, report = news_in(tmp_path, "n.csv", "date,title\n2024-03-04,One\n,Two\n")
    assert (len(items), [each.where for each in report.undated]) == (2, ["line 3"])


def test_rows_that_two_stray_quotes_join_are_told(tmp_path):
    _, report = news_in(tmp_path, "n.csv", f'date,title\n{TIME},"Buy now\n{TIME},A screen of 27"\n')
    assert "stray quote" in report.notices[0].text


def test_a_company_column_is_a_search_label_and_no_tag(tmp_path):
    (item,), _ = news_in(tmp_path, "NVDA.csv", f"date,title,company\n{TIME},Rain due,NVDA\n")
    assert item.tickers == ()


def test_fed_minutes_dated_at_their_meeting_count_from_their_release(tmp_path):
    url = "https://www.federalreserve.gov/monetarypolicy/fomcminutes20310129.htm"
    rows = f"date,title,url\n2031-01-29,Minutes,{url}\n2031-02-18T19:00Z,Minutes,{url}\n"
    items, _ = news_in(tmp_path, "fed.csv", rows)
    times = [fields(item)["published_at"] for item in items]
    assert times == ["2031-02-19T19:00:00Z", "2031-02-18T19:00:00Z"]
    assert items[0].kind == "policy"


def test_a_huge_body_is_cut_to_fit_a_record(tmp_path):
    (item,), _ = news_in(tmp_path, "n.csv", f"title,body\nSpeech,{'é ' * 900_000}\n")
    assert 0 < len(item.encode()) < 1_000_000
