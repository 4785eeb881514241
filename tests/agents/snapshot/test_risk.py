import datetime as dt

import pytest

from newsjury.events.facts.company import ReportDate
from newsjury_agents.snapshot import risk
from tests.support.files import loaded_facts
from tests.support.items import AS_OF
from tests.support.prices import PRICE_FILES, assessment_of, make_bars, walk

CLOSES = walk(80)


def safety(*facts, volume=1e6):
    bars = make_bars(CLOSES, volumes=[volume] * len(CLOSES))
    return assessment_of(risk, [*bars, *facts]).value("safety")


def report_in(days):
    date = AS_OF.date() + dt.timedelta(days=days)
    return ReportDate(subject="ACME", source="test", known_at=AS_OF, date=date)


def test_twice_the_volatility_is_less_safe():
    facts = loaded_facts(PRICE_FILES / "agents" / "twice_as_volatile.csv")
    calm, wild = (assessment_of(risk, facts, ticker) for ticker in ("CALM", "WILD"))
    assert wild.value("volatility_pct") == pytest.approx(2 * calm.value("volatility_pct"), rel=0.02)
    assert wild.value("volatility_points") < calm.value("volatility_points")
    assert wild.score < calm.score


def test_safety_is_the_sum_of_five_parts_and_sets_the_score():
    found = assessment_of(risk, [*make_bars(CLOSES), *make_bars(walk(80, 1), "SPY"), report_in(9)])
    parts = [value.value for value in found.values if value.name.endswith("_points")]
    assert len(parts) == 5
    assert found.value("safety") == pytest.approx(sum(parts), abs=0.3)
    assert found.score == pytest.approx((found.value("safety") - 50) / 50)


def test_thin_trading_is_less_safe():
    assert safety(volume=1e3) < safety(volume=1e6)


def test_moving_with_the_market_is_less_safe():
    assert safety(*make_bars(CLOSES, "SPY")) < safety(*make_bars(walk(80, 1), "SPY"))


def test_a_report_that_is_near_is_less_safe():
    assert safety(report_in(2)) < safety(report_in(60))


def test_a_stock_that_cannot_be_sold_is_unsafe_however_calm():
    found = assessment_of(risk, make_bars([10] * 30, volumes=[1e6] * 29 + [0]))
    assert found.value("safety") == 20
    assert "cannot_exit" in found.flags
