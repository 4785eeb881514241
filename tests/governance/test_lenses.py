from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsjury.events.base import Lane
from newsjury.governance.synthesize import SynthesisRequest, synthesize

LANES = get_args(Lane)
ON_A_THRESHOLD = st.sampled_from([-1, -0.5, -0.3, -0.15, 0, 0.15, 0.3, 0.5, 1])
SCORES = ON_A_THRESHOLD | st.floats(-1, 1).map(lambda score: round(score, 4))
LANE_SETS = st.dictionaries(st.sampled_from(LANES), SCORES, min_size=1).filter(
    lambda lanes: "technical" in lanes or "fundamental" in lanes
)


def lenses(microstructure=None, confidence=0.8, **scores):
    agents = {lane: {"score": score, "confidence": confidence} for lane, score in scores.items()}
    request = SynthesisRequest(ticker="ACME", agents=agents, microstructure=microstructure)
    return synthesize(request)


def ratings(card):
    return card.investment.rating, card.momentum.rating


@pytest.mark.parametrize(
    ("score", "rating"),
    [
        (0.5, "strong_buy"),
        (0.499, "buy"),
        (0.15, "buy"),
        (0.149, "hold"),
        (-0.149, "hold"),
        (-0.15, "sell"),
    ],
)
def test_a_score_on_a_threshold_earns_that_rating(score, rating):
    assert ratings(lenses(**dict.fromkeys(LANES, score))) == (rating, rating)


def test_each_lens_weighs_the_lanes_its_own_way():
    card = lenses(
        fundamental=0.4, smart_money=0.3, macro=0.2, sentiment=0.1, technical=-0.2, volume_flow=-0.4
    )
    assert (card.investment.score, card.momentum.score) == (0.245, -0.081)


def test_an_absent_lane_leaves_the_weights_and_a_neutral_one_does_not():
    assert lenses(fundamental=0.4).investment.score == 0.4
    assert lenses(fundamental=0.4, technical=0).investment.score == 0.32


def test_a_strong_conflict_stands_aside_even_over_a_lane_that_the_lens_ignores():
    card = lenses(technical=0.5, volume_flow=0.4, macro=-0.5)
    assert ratings(card) == ("stand_aside", "stand_aside")
    assert card.momentum.confidence == 0.6
    assert "technical at +0.50 and macro at -0.50" in card.momentum.reasoning
    assert "strong_conflict" not in lenses(technical=0.5, macro=-0.499).flags


@pytest.mark.parametrize(
    ("score", "alone", "seconded"), [(1, "buy", "strong_buy"), (-1, "hold", "sell")]
)
def test_an_extreme_reading_needs_a_second_lane(score, alone, seconded):
    lone = lenses(fundamental=score, sentiment=0.29 * score).investment
    assert (lone.rating, lone.confidence) == (alone, 0.7)
    assert "a second lane to confirm it" in lone.reasoning
    assert lenses(fundamental=score, sentiment=0.3 * score).investment.rating == seconded


def test_a_derived_volume_flow_counts_in_the_score_but_confirms_nothing():
    card = lenses(technical=1)
    assert card.momentum.score == pytest.approx((0.45 + 0.2 * 0.8) / 0.65)
    assert card.flags == ("confluence_shortfall", "volume_flow_derived_from_technical")
    assert list(card.lanes) == ["technical"]


@pytest.mark.parametrize(
    ("technical", "fundamental", "rating"),
    [
        (0.4, -0.6, "stand_aside"),
        (0, -0.6, "stand_aside"),
        (-0.4, -0.6, "sell"),
        (0.4, -0.5, "buy"),
    ],
)
def test_failing_fundamentals_veto_all_momentum_but_a_sell(technical, fundamental, rating):
    assert ratings(lenses(technical=technical, fundamental=fundamental)) == ("sell", rating)


@pytest.mark.parametrize(
    "state",
    [
        {"halted": True},
        {"circuit_state": "limit_up"},
        {"circuit_state": "limit_down"},
        {"floor_price": True},
    ],
)
def test_a_stock_that_cannot_trade_suppresses_momentum_and_defers_investment(state):
    card = lenses(state, technical=0.3, volume_flow=0.3)
    assert ratings(card) == ("buy", "suppressed")
    assert card.flags == ("defer_execution", "microstructure_suppressed")


def test_a_penalty_stops_at_zero_confidence():
    assert lenses(confidence=0.05, technical=1, fundamental=-1).momentum.confidence == 0


@given(LANE_SETS)
def test_a_score_is_the_sum_of_its_contributions_whatever_rules_fire(scores):
    card = lenses(**scores)
    for lens in (card.investment, card.momentum):
        assert lens.score == pytest.approx(sum(lens.contributions.values()), abs=1e-5)
        assert abs(lens.composite_1_10 - (5.5 + 4.5 * lens.score)) <= 0.5
        assert min(0, *scores.values()) <= lens.score <= max(0, *scores.values())


@given(LANE_SETS)
def test_a_rating_never_opposes_its_score_and_no_rule_adds_confidence(scores):
    card = lenses(**scores)
    for lens in (card.investment, card.momentum):
        assert lens.confidence <= 0.8
        assert lens.score >= 0.15 or lens.rating not in ("buy", "strong_buy")
        assert lens.score <= -0.15 or lens.rating != "sell"
        if lens.rating == "strong_buy":
            assert sum(score >= 0.3 for score in scores.values()) >= 2
            assert min(scores.values()) > -0.5


@given(LANE_SETS, st.data())
def test_raising_a_lane_never_lowers_a_score(scores, data):
    lane = data.draw(st.sampled_from(sorted(scores)))
    before, after = lenses(**scores), lenses(**{**scores, lane: min(scores[lane] + 0.2, 1)})
    assert after.investment.score >= before.investment.score
    assert after.momentum.score >= before.momentum.score


@given(LANE_SETS)
def test_a_halt_changes_no_number_and_no_investment_rating(scores):
    trading, halted = lenses(**scores), lenses({"halted": True}, **scores)
    assert ratings(halted) == (trading.investment.rating, "suppressed")
    for field in ("score", "confidence", "composite_1_10"):
        assert getattr(halted.momentum, field) == getattr(trading.momentum, field)


@given(LANE_SETS, st.booleans())
def test_the_reasoning_names_every_rule_that_fired(scores, halted):
    card = lenses({"halted": halted}, **scores)
    lines = f"{card.investment.reasoning}\n{card.momentum.reasoning}".splitlines()
    assert {line.split(":")[0] for line in lines if ":" in line} == set(card.flags)
