import datetime as dt

import pytest

from newsjury.events.facts.prices import FreeFloat, MostTraded, Mover
from newsjury_agents.snapshot.technical import agent as technical
from tests.support.files import loaded_facts
from tests.support.items import AS_OF
from tests.support.prices import (
    LAST_SESSION,
    PRICE_FILES,
    answer_of,
    assessment_of,
    make_bars,
    utc,
    walk,
)


def assess(facts, **arguments):
    return assessment_of(technical, facts, **arguments)


def test_a_day_of_heavy_volume_is_flagged_with_its_date_and_mover_rank():
    found = assess(loaded_facts(PRICE_FILES / "agents" / "volume_spike.csv"))
    assert "volume_anomaly" in found.flags
    assert found.tables["volume_anomalies"] == (
        {"date": "2024-10-10", "relative_volume": 3.2, "return_pct": 6.0, "mover_rank": 2},
    )
    sentence = "3.2 times its usual volume, number 2 among the gainers of 5 loaded stocks"
    assert any(sentence in finding.text for finding in found.findings)


@pytest.mark.parametrize(("volume", "flagged"), [(200, False), (201, True)])
def test_an_anomaly_is_over_twice_the_usual_volume(volume, flagged):
    found = assess(make_bars(walk(21), volumes=[100] * 20 + [volume]))
    assert ("volume_anomaly" in found.flags) == flagged


@pytest.mark.parametrize(("closes", "rsi"), [(range(10, 25), 100), ([10] * 15, 50)])
def test_fifteen_closes_give_an_rsi(closes, rsi):
    assert assess(make_bars(closes)).value("rsi") == rsi


def test_five_closes_are_too_few():
    result = answer_of(technical, make_bars(walk(5)))
    assert result.status == "abstained"
    assert "5 of the 15 needed" in result.reasoning


def test_the_score_and_the_words_follow_the_trend():
    up, flat, down = (assess(make_bars(walk(250, 0, drift, 1e-9))) for drift in (0.01, 0, -0.01))
    assert up.score > 0.5 > abs(flat.score) > -0.5 > down.score
    assert [each.value("momentum") for each in (up, flat, down)] == ["strong", "flat", "down"]
    assert [each.value("trend") for each in (up, flat, down)] == ["up", "sideways", "down"]


def test_the_same_chart_is_weaker_in_a_stronger_market():
    leader, laggard = (
        assess([*make_bars(walk(80)), *make_bars(walk(80, 1, drift, 0.002), "SPY")])
        for drift in (-0.01, 0.01)
    )
    assert leader.score > laggard.score
    assert leader.value("relative_strength_pct") > 0 > laggard.value("relative_strength_pct")
    assert {citation.subject for citation in leader.citations} == {"ACME", "SPY"}


def test_support_and_resistance_are_the_nearest_swings():
    closes = [*range(100, 80, -1), *range(80, 110), *range(110, 90, -1), *range(90, 100)]
    prices = assess(make_bars(closes)).prices
    assert (prices.support, prices.close, prices.resistance, prices.atr) == (90, 99, 110, 1)


def test_old_bars_halve_the_confidence_and_far_older_ones_mean_abstaining():
    bars = make_bars(walk(80))
    fresh, stale = (assess(bars, as_of=utc(f"2024-10-{day}T21:00")) for day in (21, 22))
    assert ("stale" in fresh.flags, "stale" in stale.flags) == (False, True)
    assert stale.citations[0].stale
    assert stale.confidence == pytest.approx(fresh.confidence / 2, abs=1e-4)
    assert answer_of(technical, bars, as_of=AS_OF + dt.timedelta(days=120)).status == "abstained"


def test_a_suspended_stock_s_chart_is_flat_and_carries_little_confidence():
    closes = walk(60, drift=-0.01)
    found = assess(make_bars(closes + closes[-1:] * 220, volumes=[1e6] * 60 + [0] * 220))
    assert (found.score, found.flags) == (0, ("no_volume",))
    assert found.confidence <= 0.2


@pytest.mark.parametrize(
    ("fraction", "grade"), [(0.4, "A"), (0.39, "B"), (0.25, "B"), (0.1, "C"), (0.09, "D")]
)
def test_the_free_float_grades_liquidity(fraction, grade):
    floating = FreeFloat(subject="ACME", source="test", fraction=fraction)
    assert assess([*make_bars(walk(20)), floating]).value("liquidity_grade") == grade


def test_a_vendor_s_ranks_win_over_computed_ones():
    common = {"subject": "ACME", "source": "vendor", "known_at": AS_OF, "date": LAST_SESSION}
    tables = [Mover(**common, side="gainers", rank=17, change_pct=1), MostTraded(**common, rank=9)]
    found = assess(loaded_facts(PRICE_FILES / "agents" / "volume_spike.csv") + tables)
    assert (found.value("mover_rank"), found.value("most_traded_rank")) == (17, 9)


def test_the_reasoning_says_which_of_two_series_is_used():
    facts = [*make_bars([100] * 20, source="a.csv", as_traded=True), *make_bars([10] * 20)]
    assert "only a.csv is used" in answer_of(technical, facts).reasoning
