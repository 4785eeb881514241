import datetime as dt

import pytest

from newsjury.events.facts.flows import ForeignFlow
from newsjury.market.calendars import session_close
from newsjury_agents.snapshot.smart_money import agent as smart_money
from tests.support.company import STOCK, broker_flow, insider_trade, is_quotable
from tests.support.data import FIXTURES
from tests.support.files import loaded_facts
from tests.support.items import AS_OF
from tests.support.prices import answer_of, assessment_of, make_bars, sessions

BUYING = {"Q1": 300e9, "Q2": 200e9, "Q3": 100e9} | {f"S{n}": -50e9 for n in range(12)}


def brokers(nets, **fields):
    return [broker_flow(code, net, **fields) for code, net in nets.items()]


def foreign(count, **fields):
    return [
        ForeignFlow(
            subject=STOCK, source="flow", known_at=session_close(STOCK, day), date=day, **fields
        )
        for day in sessions(count, STOCK)
    ]


def assess(facts, ticker=STOCK, as_of=AS_OF):
    found = assessment_of(smart_money, facts, ticker, as_of)
    assert is_quotable(found, as_of)
    return found


def test_three_domestic_buyers_with_foreign_inflow_are_strong_accumulation():
    found = assess(loaded_facts(FIXTURES / "flows/accumulation"), "BBCA.JK")
    assert found.score > 0.6
    assert (found.value("phase"), found.value("foreign_agreement")) == ("accumulation", "agrees")
    assert found.value("top_brokers_bought_net") == 1200
    assert [
        (row["name"], row["origin"], row["net_idr"]) for row in found.tables["top_players"]
    ] == [
        ("Contoh Sekuritas", "domestic", 550e9),
        ("Khayal Sekuritas", "domestic", 400e9),
        ("Rekaan Sekuritas", "domestic", 250e9),
    ]
    assert {each.kind for each in found.citations} == {"broker_flows", "foreign_flows"}


def test_a_book_that_sums_to_zero_is_judged_by_which_side_is_concentrated():
    buying = assess(brokers(BUYING))
    selling = assess(brokers({code: -net for code, net in BUYING.items()}))
    assert buying.score == -selling.score > 0.5
    assert selling.value("phase") == "distribution"


def test_evenly_matched_brokers_are_neutral():
    found = assess(brokers({"Q1": 90e9, "Q2": 10e9, "Q3": -60e9, "Q4": -40e9}))
    assert (found.score, found.value("phase")) == (0, "neutral")


def test_brokers_against_foreigners_are_a_conflict_with_less_confidence():
    agreed, opposed = (assess(brokers(BUYING) + foreign(20, net_idr=n)) for n in (5e9, -5e9))
    assert opposed.value("phase") == "conflict"
    assert opposed.confidence < agreed.confidence


def test_one_broker_or_a_trifle_of_the_turnover_is_no_accumulation():
    heavy = make_bars([1000] * 20, STOCK, volumes=[1e12] * 20)
    assert assess(brokers({"Q1": 300e9})).value("phase") == "neutral"
    assert assess(brokers(BUYING) + heavy).value("phase") == "neutral"


def test_days_inside_a_loaded_window_count_once():
    window = brokers(BUYING, start=dt.date(2024, 10, 8))
    days = brokers({"Q1": 100e9}, end=dt.date(2024, 10, 10))
    assert assess(window + days).value("top_brokers_bought_net") == 600


def test_flow_in_shares_becomes_rupiah_and_a_flow_in_rupiah_replaces_it():
    shares = foreign(10, net_shares=1e6, close=2000, volume=1e7)
    assert assess(shares).value("foreign_net") == 20
    both = assess(shares + foreign(10, net_idr=3e9))
    assert (both.value("foreign_net"), both.value("foreign_turnover_pct")) == (30, 15)


def test_flow_without_prices_stays_in_shares():
    found = assess(foreign(3, net_shares=-1500))
    assert "sold a net 4,500 shares" in found.findings[0].text


def test_old_flow_is_stale_and_then_unusable():
    facts = foreign(20, net_idr=5e9)
    late = assess(facts, as_of=AS_OF + dt.timedelta(days=14))
    assert late.confidence == pytest.approx(assess(facts).confidence / 2, abs=1e-4)
    assert late.citations[0].stale
    assert answer_of(smart_money, facts, STOCK, AS_OF + dt.timedelta(200)).status == "abstained"


def test_sales_alone_score_no_lower_than_the_floor():
    sales = [insider_trade("S", 1e7, insider=f"Seller {number}") for number in range(30)]
    assert -0.15 <= assess(sales, "ACME").score < 0


def test_awards_gifts_and_tax_sales_do_not_count():
    result = answer_of(smart_money, [insider_trade(code, 1e6) for code in "AFGM"])
    assert result.status == "abstained"
    assert "open market" in result.reasoning


def test_a_few_large_purchases_outweigh_a_staff_plan():
    plan = [insider_trade("P", 100, insider=f"Manager {number}") for number in range(60)]
    large = [insider_trade("P", 10_000, insider=name) for name in "AB"]
    assert assess(plan, "ACME").score < 0.1 < 0.5 < assess(large, "ACME").score


def test_a_trade_in_both_a_table_and_a_form_counts_once():
    facts = loaded_facts(FIXTURES / "flows/ACME_insiders.csv", FIXTURES / "flows/form4.xml")
    found = assess(facts, "ACME", AS_OF + dt.timedelta(days=5))
    assert (found.value("insiders_bought"), found.value("insiders_bought_worth")) == (1, 422_500)


def test_insiders_are_heard_only_where_brokers_are_not():
    found = assess([*brokers(BUYING), insider_trade("P", 1e6, subject=STOCK)])
    assert found.value("insiders_bought") is None
