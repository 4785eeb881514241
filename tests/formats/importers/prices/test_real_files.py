import datetime as dt
from functools import cache
from statistics import median

import pytest

from newsjury.errors import UserError
from newsjury.events.facts.prices import Bar, Halt, Split
from newsjury.formats.files.report import Report
from newsjury.market.prices import price_history
from newsjury.market.tradability import trading_state
from tests.support.data import REAL_DATA, needs_real_data
from tests.support.files import loaded_facts
from tests.support.prices import utc, view_of

pytestmark = needs_real_data

CORRUPT = REAL_DATA / "bars" / "exports" / "BAD_two_tickers_merged_ASML.csv"
FOLDERS = {
    "bars": {"bars"},
    "corporate_actions": {"dividends", "splits"},
    "halts": {"halts"},
    "idx/daily": {"bars"},
}
REPLIES = {
    "close": "bars",
    "daily_symbol": "bars",
    "index-daily_index_code": "bars",
    "companies_top-changes": "movers",
    "company_corporate-actions_symbol": "dividends",
    "free-float": "free_float",
    "listing-performance_symbol": "ipos",
    "most-traded": "most_traded",
    "suspensions": "halts",
}


@cache
def real(name):
    return loaded_facts(REAL_DATA / name)


def bars_of(name):
    return {fact.date: fact for fact in real(name) if isinstance(fact, Bar)}


@pytest.mark.parametrize(("folder", "kinds"), FOLDERS.items())
def test_every_file_loads_with_no_row_lost_but_a_weekend_s_test_session(folder, kinds):
    paths = [path for path in (REAL_DATA / folder).rglob("*.*") if path != CORRUPT]
    assert paths
    for path in paths:
        report = Report()
        rows = sum(fact.kind in kinds for fact in loaded_facts(path, report=report))
        assert [each.cause for each in report.skipped if "weekend" not in each.cause] == [], path
        if path.suffix == ".csv":
            lines = sum(line.lstrip('"')[:1].isdigit() for line in path.read_text().splitlines())
            assert rows >= lines - len(report.skipped) > 0, path


@pytest.mark.parametrize(("name", "kind"), REPLIES.items())
def test_every_sectors_reply_about_prices_loads(name, kind):
    assert kind in {fact.kind for fact in real(f"idx/sectors_api/examples/{name}.json")}


def test_the_corrupt_export_is_refused_with_its_cause():
    with pytest.raises(UserError, match=r"2 columns called 'Close'.*side by side"):
        loaded_facts(CORRUPT)


@pytest.mark.parametrize(
    ("export", "reference"),
    [
        ("investing_com_NVDA", "split_adjusted/NVDA"),
        ("stooq_nvda_us_d", "split_adjusted/NVDA"),
        ("yahoo_download_NVDA", "raw/NVDA"),
        ("nasdaq_com_AAPL", "raw/AAPL"),
        ("yfinance_multirow_ASML", "raw/ASML"),
    ],
)
def test_an_export_agrees_with_another_vendor(export, reference):
    ours, theirs = bars_of(f"bars/exports/{export}.csv"), bars_of(f"bars/{reference}.csv")
    shared = ours.keys() & theirs.keys()
    assert len(shared) > 50
    assert {ours[date].subject for date in shared} == {theirs[date].subject for date in shared}
    for name, tolerance in {"open": 0.02, "high": 0.02, "close": 0.02, "volume": 0.2}.items():
        ratios = [getattr(ours[date], name) / getattr(theirs[date], name) for date in shared]
        assert median(ratios) == pytest.approx(1, abs=tolerance), name


@pytest.mark.parametrize(
    ("name", "split_day"),
    [("bars/raw/NVDA.csv", "2024-06-10"), ("idx/daily/BBCA.csv", "2021-10-13")],
)
def test_unadjusted_bars_show_no_crash_at_a_split(name, split_day):
    facts = real(name)
    bars = price_history(view_of(facts, utc(f"{split_day}T23:00")), facts[0].subject)
    assert (str(bars.date()), bars.flags) == (split_day, ())
    assert 1 < bars.close[-1] / bars.close[-2] < 1.03


def test_raw_and_adjusted_files_of_one_name_give_one_history_in_either_order():
    raw, adjusted = real("bars/raw/NVDA.csv"), real("bars/split_adjusted/NVDA.csv")
    first, second = (
        price_history(view_of(facts, utc("2024-06-08")), "NVDA")
        for facts in (raw + adjusted, adjusted + raw + adjusted)
    )
    assert first.close.tolist() == second.close.tolist()
    assert (first.as_traded, first.flags) == (True, ("other_price_series_ignored",))


def test_a_share_class_in_a_file_s_name_is_kept():
    assert {bar.subject for bar in real("bars/split_adjusted/BRK.B.csv")} == {"BRK.B"}


def test_a_rights_issue_is_not_taken_for_a_split():
    assert not any(isinstance(fact, Split) for fact in real("idx/daily/BBRI.csv"))


def test_the_bar_outside_its_own_range_is_widened():
    bars = bars_of("bars/split_adjusted/UNH.csv").values()
    assert all(bar.low <= min(bar.open, bar.close) for bar in bars)
    assert all(bar.high >= max(bar.open, bar.close) for bar in bars)


def test_an_open_of_zero_is_unknown():
    opens = [bar.open for bar in bars_of("idx/daily/BBCA.csv").values()]
    assert None in opens
    assert 0 not in opens


def test_days_without_volume_are_kept():
    assert sum(bar.volume == 0 for bar in bars_of("idx/daily/WSKT.csv").values()) >= 440


def test_a_limit_down_ends_once_a_session_closes_inside_the_limits():
    states = [
        trading_state(view_of(real("idx/daily/ADRO.csv"), utc(f"{day}T23:00")), "ADRO.JK")
        for day in ("2024-11-26", "2024-11-28", "2024-12-03")
    ]
    assert [state.circuit_state for state in states] == ["normal", "limit_down", "normal"]


def test_both_exchanges_time_the_same_halts_alike():
    nasdaq, nyse = (
        {fact.subject: fact.halted_at for fact in real(f"halts/{name}") if isinstance(fact, Halt)}
        for name in ("nasdaq_tradehalts.rss", "nyse_halts.csv")
    )
    shared = nasdaq.keys() & nyse.keys()
    alike = [name for name in shared if abs(nasdaq[name] - nyse[name]) < dt.timedelta(seconds=1)]
    assert len(alike) > len(shared) / 2
