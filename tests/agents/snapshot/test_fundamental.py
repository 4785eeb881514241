import datetime as dt

import pytest

from newsjury.events.facts.company import Ratios, Segment
from newsjury.events.facts.reference import Company
from newsjury_agents.snapshot.fundamental import agent as fundamental
from newsjury_agents.snapshot.fundamental.grading import grade
from tests.support.company import LAST_QUARTER, is_quotable, make_quarters
from tests.support.data import FIXTURES
from tests.support.files import loaded_facts
from tests.support.items import AS_OF
from tests.support.prices import answer_of, assessment_of, make_bars, make_split, utc

WHEN = {"subject": "ACME", "source": "vendor", "known_at": utc("2024-10-01T21:00")}


def assess(facts, ticker="ACME", as_of=AS_OF):
    found = assessment_of(fundamental, facts, ticker, as_of)
    assert is_quotable(found, as_of)
    return found


def vendor(**figures):
    return Ratios(**WHEN, date=dt.date(2024, 10, 1), **figures)


def test_a_bank_at_a_premium_with_falling_returns_has_both_flagged():
    found = assess(loaded_facts(FIXTURES / "company/bank"), "ZBNK")
    assert {"bank", "premium_pe", "falling_roe"} <= set(found.flags)
    assert found.tables["valuation"][0] == {
        "ratio": "P/E",
        "company": round(22_000 / 936, 2),
        "peer_median": 11,
        "premium_pct": 113.7,
    }


def test_debt_marks_down_a_manufacturer_but_not_a_bank():
    def scores(**figures):
        return [assess(make_quarters(total_debt=debt, **figures)).score for debt in (0, 20e9)]

    (lean, indebted), (lean_bank, indebted_bank) = scores(), scores(deposits=50e9)
    assert indebted < lean
    assert indebted_bank == lean_bank


def test_a_higher_pe_never_raises_the_score_and_moves_it_by_at_most_the_cap():
    found = [assess([*make_quarters(), vendor(pe=pe, peer_pe=20)]) for pe in (2, 15, 80, 900)]
    scores = [each.score for each in found]
    assert scores == sorted(scores, reverse=True)
    assert scores[1] > scores[2]
    assert all(abs(each.score - (each.value("grade_score") - 50) / 50) <= 0.3 for each in found)


def test_growth_is_year_on_year_so_a_season_is_no_trend():
    found = assess(make_quarters(revenue=lambda at: 500e6 if at % 4 == 3 else 1000e6))
    assert found.value("revenue_growth_pct") == 0


def test_the_grade_is_rescaled_over_what_is_known():
    found = assess([vendor(roe_pct=45, net_margin_pct=45)])
    assert (found.value("grade_score"), found.value("grade")) == (100, "A")


def test_grades_begin_at_their_floors():
    scores = (85, 84.9, 70, 69.9, 55, 54.9, 40, 39.9)
    assert "".join(map(grade, scores)) == "ABBCCDDF"


def test_a_fall_into_a_loss_has_neither_a_growth_figure_nor_a_pe():
    found = assess(make_quarters(net_income=lambda at: -900e6 if at == 7 else 1e6, market_cap=9e9))
    assert "loss_making" in found.flags
    assert found.value("earnings_growth_pct") is found.valuation.pe is None


@pytest.mark.parametrize(("currency", "pe"), [("USD", 25), ("TWD", None), (None, None)])
def test_no_ratio_mixes_the_currency_of_the_accounts_with_that_of_the_prices(currency, pe):
    found = assess(make_quarters(currency=currency, shares=100e6) + make_bars([100] * 90))
    assert found.valuation.pe == pe
    assert any(flag.startswith("currency") for flag in found.flags) == (pe is None)


def test_a_market_value_in_another_currency_is_moved_by_the_price_since():
    facts = make_quarters(currency="TWD", market_cap=8000e6) + make_bars([100] * 89 + [110])
    assert assess(facts).valuation.pe == 22


@pytest.mark.parametrize(("counted_on", "pe"), [(LAST_QUARTER, 25), (None, None)])
def test_a_share_count_crosses_a_split_only_if_its_basis_is_known(counted_on, pe):
    bars = make_bars([100] * 89 + [25], as_traded=True)
    facts = make_quarters(shares=100e6, shares_as_of=counted_on) + bars
    assert assess([*facts, make_split(bars[-1].date, 4)]).valuation.pe == pe


def test_peers_are_the_other_loaded_companies_of_the_industry():
    facts = []
    for ticker, pe in {"ACME": 90, "ZONE": 10, "ZTWO": 20, "ZTRI": 60}.items():
        facts += make_quarters(ticker, market_cap=pe * 400e6)
        facts.append(Company(subject=ticker, source="list", industry="Anvils"))
    found = assess(facts)
    assert (found.valuation.peer_pe, found.value("peer_count")) == (20, 3)


def test_one_dominant_segment_is_flagged():
    sales = {"Anvils": 9, "Rockets": 1}
    segments = [Segment(**WHEN, year=2023, name=name, revenue=sales[name]) for name in sales]
    assert "concentrated_revenue" in assess(make_quarters() + segments).flags


def test_old_quarters_halve_the_confidence_and_far_older_ones_are_not_used():
    def after(days):
        return utc(f"{LAST_QUARTER + dt.timedelta(days)}T12:00")

    fresh, stale = (assess(make_quarters(), as_of=after(days)) for days in (200, 201))
    assert stale.confidence == pytest.approx(fresh.confidence / 2, abs=1e-4)
    assert answer_of(fundamental, make_quarters(), as_of=after(600)).status == "abstained"
