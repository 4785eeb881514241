"""Dividends, splits, halts and the Sectors API's tables."""

import datetime as dt

import pytest

from newsjury.formats.files.report import Report
from tests.support.files import loaded_facts
from tests.support.prices import PRICE_FILES, utc

SECTORS = PRICE_FILES / "sectors"


def test_a_dividend_is_known_from_the_end_of_the_day_it_was_declared():
    last = loaded_facts(PRICE_FILES / "agents" / "ACME_dividends.csv")[-1]
    assert (last.date, last.amount, last.as_paid) == (dt.date(2024, 11, 7), 0.5, True)
    assert last.known_at == utc("2024-10-10T03:59:59")


def test_yahoo_s_dividends_are_restated_and_known_only_from_the_ex_date(tmp_path):
    path = tmp_path / "ACME.csv"
    path.write_text("Date,Dividends\n2024-02-07 00:00:00-05:00,0.125\n")
    (dividend,) = loaded_facts(path)
    assert (dividend.known_at, dividend.as_paid) == (utc("2024-02-07T14:30"), False)


@pytest.mark.parametrize(
    ("text", "ratio"),
    [
        ("Date,Stock Splits\n2024-03-14,4:1\n", 4),
        ("Date,Stock Splits\n2024-03-14,1-for-10\n", 0.1),
        ("ex date,split ratio\n2024-03-14,1.5\n", 1.5),
        ('[{"execution_date": "2024-03-14", "split_from": 2, "split_to": 3}]', 1.5),
    ],
)
def test_a_split_s_ratio_is_new_shares_for_each_old_one(tmp_path, text, ratio):
    (tmp_path / "ACME.txt").write_text(text)
    assert [split.ratio for split in loaded_facts(tmp_path / "ACME.txt")] == [ratio]


def test_a_halt_is_timed_in_eastern_time_and_not_by_its_midnight_pub_date():
    (halt,) = loaded_facts(PRICE_FILES / "nasdaq_halts.rss", timezone="Asia/Jakarta")
    assert halt.halted_at == halt.known_at == utc("2024-07-03T15:20")
    assert halt.reason == "news pending"


def test_the_end_of_a_halt_is_not_known_when_it_begins():
    began, ended, pause = loaded_facts(PRICE_FILES / "nyse_halts.csv")
    assert (began.known_at, began.resumed_at) == (utc("2024-03-14T14:05"), None)
    assert ended.known_at == ended.resumed_at == utc("2024-03-14T15:30")
    assert (pause.halted_at, pause.pause) == (utc("2024-01-16T20:40"), True)


@pytest.mark.parametrize(
    ("name", "known_at", "fields"),
    [
        ("daily", "2024-03-14T09:00", {"subject": "ZETA.JK", "close": 1_850, "high": None}),
        ("index_daily", "2024-03-14T09:00", {"subject": "IHSG.JK", "close": 7_001.5}),
        ("free_float", "1900-01-01", {"fraction": 0.31}),
        ("suspensions", "2024-03-15T02:00", {"url": "https://example.com/zeta.pdf"}),
        ("most_traded", "2024-03-14T09:00", {"subject": "ZETA.JK", "rank": 2}),
        ("top_changes", "2024-03-14T09:00", {"side": "losers", "days": 7, "change_pct": -20}),
        ("listing_performance", "2024-03-06T09:00", {"return_days": 30, "return_pct": -12}),
    ],
)
def test_each_sectors_reply_is_recognised_and_dated(name, known_at, fields):
    last = loaded_facts(SECTORS / f"{name}.json")[-1]
    assert (last.known_at, last.model_dump(include=set(fields))) == (utc(known_at), fields)


def test_sectors_actions_are_known_at_the_shortest_notice_and_unread_ones_are_named():
    report = Report()
    facts = loaded_facts(SECTORS / "corporate_actions.json", report=report)
    assert {fact.kind: str(fact.known_at.date()) for fact in facts} == {
        "meetings": "2024-04-03",
        "dividends": "2024-04-24",
        "splits": "2024-03-14",
    }
    assert "right_issue" in report.notices[0].text
