import datetime as dt

import pytest

from newsjury.formats.files.source import knowing
from newsjury.market.companies.directory import directory
from tests.support.data import REAL_DATA, needs_real_data
from tests.support.files import facts_at, news_at

pytestmark = needs_real_data


def assert_read_whole(folder, report):
    files = {str(path) for path in (REAL_DATA / folder).rglob("*") if path.is_file()}
    assert {each.file for each in report.loaded} == files
    assert report.skipped == report.undated == []


@pytest.mark.parametrize("folder", ["news", "sec/atom"])
def test_every_news_file_is_read_whole(folder):
    assert_read_whole(folder, news_at(REAL_DATA / folder)[1])


@pytest.mark.parametrize("folder", ["macro", "social"])
def test_every_series_and_file_of_posts_is_read_whole(folder):
    assert_read_whole(folder, facts_at(REAL_DATA / folder)[1])


def test_the_reference_lists_are_read_whole_and_agree_on_share_classes():
    facts, report = facts_at(REAL_DATA / "reference")
    assert_read_whole("reference", report)
    companies = directory(knowing(facts))
    assert {"company_tickers.json", "sp500_constituents.csv"} <= {
        fact.source for fact in facts if fact.subject == "BRK.B"
    }
    assert companies.main_ticker("BRK.A") == "BRK.B"
    assert companies.get("BBCA.JK").sector == "Financials"


def test_no_fed_minutes_are_known_before_three_weeks_have_passed():
    items, _ = news_at(REAL_DATA / "news" / "government" / "fed_statements.csv")
    delays = {
        (item.published_at.date() - dt.date.fromisoformat(item.id[-8:])).days
        for item in items
        if item.id.startswith("fomcminutes")
    }
    assert delays == {21}


def test_no_monthly_figure_is_known_before_its_month_is_over():
    facts, _ = facts_at(*(REAL_DATA / "macro" / name for name in ("CPIAUCSL.csv", "UNRATE.csv")))
    assert min((fact.known_at.date() - fact.date).days for fact in facts) > 31


def test_a_search_label_tags_no_story():
    items, _ = news_at(REAL_DATA / "news" / "2024" / "ASML.csv")
    assert {item.tickers for item in items} == {()}
