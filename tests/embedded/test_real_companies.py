"""Real accounts, filings and flows, on the days when they are easy to misread."""

import random
from functools import cache

import pytest

from newsjury.events.news import NewsItem
from newsjury.market.fundamentals.quarters import accounts
from newsjury_agents.snapshot.broker_intel import agent as broker_intel
from newsjury_agents.snapshot.fundamental import agent as fundamental
from newsjury_agents.snapshot.smart_money import agent as smart_money
from newsjury_embedded.replay import Replay
from tests.support.data import REAL_DATA, needs_real_data
from tests.support.files import facts_at
from tests.support.prices import answer_of, assessment_of, utc, view_of

pytestmark = needs_real_data

FILES = (
    *("financials/*", "insider_trades/*", "sec/companyfacts/*", "sec/submissions/*", "sec/form4/*"),
    *("idx/broker_activity/*", "idx/broker_registry_idx.json", "idx/sectors_api/recorded/*"),
    *(
        f"idx/sectors_api/examples/{name}*"
        for name in ("broker", "foreign", "filings", "financials", "subsector_report")
    ),
    *(f"idx/sectors_api/examples/company_{name}*" for name in ("report", "share", "get-segments")),
)


@cache
def read(path):
    return facts_at(path)


def real(*patterns):
    return [fact for each in patterns for path in REAL_DATA.glob(each) for fact in read(path)[0]]


def close_of(day):
    return utc(f"{day}T23:59:59")


def review(settings, facts, ticker, day):
    news = NewsItem(kind="review", tickers=[ticker])
    return Replay(settings, facts).process(news, close_of(day))


@pytest.mark.parametrize("pattern", FILES)
def test_every_file_loads_without_a_skipped_row(pattern):
    assert real(pattern)
    assert not [row for path in REAL_DATA.glob(pattern) for row in read(path)[1].skipped]


def test_a_quarter_that_the_vendor_dates_at_its_end_is_not_visible_before_its_release(settings):
    facts = real("financials/fmp_ASML.csv", "bars/raw/ASML.csv")
    past = [each for each in facts if each.known_at <= close_of("2024-10-14")]
    assert max(str(each.period_end) for each in past if each.kind == "quarters") == "2024-06-30"
    assert max(str(each.date) for each in past if each.kind == "report_dates") < "2024-09"
    seen, blind = (review(settings, each, "ASML", "2024-10-14").value for each in (facts, past))
    assert seen == blind


@pytest.mark.parametrize("day", ["2024-06-07", "2024-06-11"])
@pytest.mark.parametrize("source", ["financials/fmp_NVDA.csv", "sec/companyfacts/NVDA.json.gz"])
def test_the_pe_is_right_on_both_sides_of_a_split(source, day):
    found = assessment_of(fundamental, real(source, "bars/raw/NVDA.csv"), "NVDA", close_of(day))
    assert found.valuation.pe == pytest.approx(71, abs=0.5)


def test_share_counts_are_as_first_filed_and_not_as_restated():
    view = view_of(real("sec/companyfacts/NVDA.json.gz"), close_of("2024-06-07"))
    quarter = accounts(view, "NVDA").last
    assert round(quarter.net_income / quarter.diluted_shares, 2) == 5.98


@pytest.mark.parametrize("ticker", ["NVDA", "AAPL", "AMD"])
def test_the_secs_figures_and_a_vendors_agree_over_a_year(ticker):
    sources = (f"sec/companyfacts/{ticker}.json.gz", f"financials/fmp_{ticker}.csv")
    sec, vendor = (accounts(view_of(real(s), close_of("2024-12-01")), ticker) for s in sources)
    for field in ("revenue", "net_income", "operating_cash_flow"):
        assert sec.trailing(field) == pytest.approx(vendor.trailing(field), rel=0.01)


@pytest.mark.parametrize(("ticker", "currency", "pe"), [("TSM", "TWD", 30), ("ASML", "EUR", 47)])
def test_accounts_in_another_currency_than_the_bars_give_a_true_pe(ticker, currency, pe):
    facts = real(f"financials/fmp_{ticker}.csv", f"bars/raw/{ticker}.csv")
    found = assessment_of(fundamental, facts, ticker, close_of("2024-10-14"))
    assert found.value("reporting_currency") == currency
    assert found.valuation.pe == pytest.approx(pe, abs=2)


@pytest.mark.parametrize("ticker", ["NVDA", "AAPL", "AMD", "MSFT"])
def test_results_filed_after_the_bell_are_known_after_it_in_either_zone(ticker):
    facts = real(f"sec/submissions/{ticker}.json")
    latest = max(each.known_at for each in facts if each.kind == "report_dates")
    assert latest.hour == 21


def test_insiders_who_only_sell_weigh_little():
    facts = real("insider_trades/NVDA.csv")
    found = assessment_of(smart_money, facts, "NVDA", close_of("2024-10-14"))
    assert found.value("insiders_bought") == 0
    assert -0.15 <= found.score < 0


def test_foreign_flow_in_shares_gives_an_assessment_in_rupiah(settings):
    signal = review(settings, real("idx/daily/BBCA.csv"), "BBCA.JK", "2024-10-15").signal
    (found,) = next(r for r in signal.agents_breakdown if r.agent_id == "smart_money").assessments
    assert (found.value("phase"), found.value("foreign_net")) == ("accumulation", 3619.6)
    assert signal.cards[0].lanes["smart_money"].score == found.score


@pytest.mark.parametrize(
    ("agent", "ticker", "day"),
    [
        (fundamental, "NVDA", "2026-07-01"),
        (smart_money, "BBCA.JK", "2026-01-09"),
        (broker_intel, "BBCA.JK", "2026-01-09"),
    ],
)
def test_loading_twice_or_in_another_order_changes_nothing(agent, ticker, day):
    facts = real("financials/*NVDA*", "sec/*/NVDA*", "idx/broker_activity/*", "reference/idx/*/*")
    once = answer_of(agent, facts, ticker, close_of(day))
    mixed = random.Random(0).sample(facts * 2, 2 * len(facts))
    assert once.status == "ok"
    assert answer_of(agent, mixed, ticker, close_of(day)) == once
