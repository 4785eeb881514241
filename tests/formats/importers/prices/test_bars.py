import datetime as dt

import pytest

from newsjury.errors import UserError
from newsjury.events.facts.prices import Bar
from newsjury.formats.files.report import Report
from tests.support.files import loaded_facts
from tests.support.prices import PRICE_FILES, utc

HEADER = "date,open,high,low,close,volume"
FIGURES = {"subject", "known_at", "open", "high", "low", "close", "volume"}


@pytest.fixture
def read(tmp_path):
    def read(*lines, report=None, name="ACME.csv"):
        (tmp_path / name).write_text("\n".join(lines))
        return loaded_facts(tmp_path / name, report=report)

    return read


@pytest.mark.parametrize("path", sorted((PRICE_FILES / "exports").iterdir()), ids=lambda p: p.name)
def test_every_export_gives_the_same_bars_oldest_first(path):
    assert [tuple(bar.model_dump(include=FIGURES).values()) for bar in loaded_facts(path)] == [
        ("ACME", utc("2024-03-13T20:00"), 41.2, 42.5, 40.9, 42.1, 1_250_000),
        ("ACME", utc("2024-03-14T20:00"), 42.0, 42.4, 41.1, 41.35, 980_000),
        ("ACME", utc("2024-03-15T20:00"), 41.4, 43.8, 41.4, 43.6, 2_100_000),
    ]


@pytest.mark.parametrize(
    "stamp",
    [
        "2024-02-01T05:00:00Z",
        "2024-02-01T00:00:00Z",
        "2024-02-01 00:00:00-05:00",
        "2024-02-01T21:00:00Z",
        "1706763600000",
    ],
)
def test_a_bar_is_known_from_its_session_s_close_however_it_is_stamped(read, stamp):
    (bar,) = read(HEADER, f"{stamp},10,11,9,10.5,100")
    assert (bar.date, bar.known_at) == (dt.date(2024, 2, 1), utc("2024-02-01T21:00"))


def test_an_asian_midnight_in_utc_belongs_to_the_next_date(read):
    (bar,) = read(HEADER, "2024-01-31T17:00:00Z,10,11,9,10,100", name="ZETA.JK.csv")
    assert bar.date == dt.date(2024, 2, 1)


def test_raw_bars_bring_their_splits_and_dividends_known_from_the_open():
    *bars, split, dividend = loaded_facts(PRICE_FILES / "ACME_raw.csv")
    assert [(bar.close, bar.as_traded) for bar in bars] == [(164, True), (42, True), (43.6, True)]
    assert (split.ratio, split.known_at) == (4, utc("2024-03-14T13:30"))
    assert (dividend.amount, dividend.known_at) == (0.1, utc("2024-03-15T13:30"))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2024-02-02,10,9,11,10,100", "below the low"),
        ("2024-02-02,10,11,9,100,100", "far outside"),
        ("2024-02-02,10,11,9,-10,100", "close"),
        ("2024-02-02,10,11,9,null,100", "close"),
        ("2024-02-02,10,11,9,10,-5", "volume"),
        ("2024-02-30,10,11,9,10,100", "date"),
    ],
)
def test_a_bad_row_is_skipped_with_its_line_and_cause(read, row, cause):
    report = Report()
    assert len(read(HEADER, "2024-02-01,10,11,9,10,100", row, report=report)) == 1
    (skipped,) = report.skipped
    assert skipped.where == "line 3"
    assert cause in skipped.cause


def test_a_close_just_outside_its_range_widens_the_range_with_a_notice(read):
    report = Report()
    (bar,) = read(HEADER, "2024-02-01,10,11,9,11.2,100", report=report)
    assert (bar.high, bar.close) == (11.2, 11.2)
    assert "2024-02-01" in report.notices[0].text


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["date,high,high,low,low,close,close", "2024-02-01,11,21,9,19,10,20"], "side by side"),
        ([HEADER, *(f"2024-02-01T1{n}:00:00Z,10,19,9,1{n},5" for n in range(5, 9))], "intraday"),
        ([HEADER, *(f"2023-{month:02}-01,10,11,9,10,5" for month in range(1, 13))], "days apart"),
    ],
)
def test_a_table_that_is_not_daily_bars_of_one_ticker_is_refused(read, lines, cause):
    with pytest.raises(UserError, match=cause):
        read(*lines)


@pytest.mark.parametrize("order", [1, -1], ids=["by price", "by ticker"])
def test_yfinance_s_tickers_side_by_side_are_told_apart_by_their_header(read, order):
    report = Report()
    header = ["Price,Close,Close,Volume,Volume", "Ticker,BOLT,BRK-B,BOLT,BRK-B"][::order]
    bars = read(*header, "Date,,,,", "2024-02-01,,20,,6", "2024-02-02,11,21,5,7", report=report)
    assert [(bar.subject, bar.close, bar.volume) for bar in bars] == [
        ("BOLT", 11, 5),
        ("BRK.B", 20, 6),
        ("BRK.B", 21, 7),
    ]
    assert report.skipped == []


def test_a_file_that_has_grown_repeats_its_earlier_bars_exactly(read):
    rows = [f"2024-02-0{day},10,11,9,10,100" for day in (1, 2, 5)]
    assert read(HEADER, *rows)[:2] == read(HEADER, *rows[:2])


def test_an_indonesian_summary_gives_bars_flow_in_shares_and_only_real_splits():
    facts = loaded_facts(PRICE_FILES / "ZETA_idx.csv")
    bars = [fact for fact in facts if isinstance(fact, Bar)]
    assert {fact.subject for fact in facts} == {"ZETA.JK"}
    assert [(bar.open, bar.high, bar.volume) for bar in bars[1:3]] == [
        (None, 1_860, 2_500_000),
        (None, None, 0),
    ]
    assert [(str(fact.date), fact.ratio) for fact in facts if fact.kind == "splits"] == [
        ("2024-03-14", 5)
    ]
    flow = next(fact for fact in facts if fact.kind == "foreign_flows")
    assert (flow.net_shares, flow.net_idr) == (-60_000, None)
