"""What holds for every card, whatever the agents say."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsjury.events.assessment import Valuation
from newsjury.events.card import Card
from newsjury.events.item import PlanRecord
from tests.support.items import AS_OF
from tests.support.jury import SNAPSHOT_SEATS, assessment, event, jury_item, prices, signal_of


@st.composite
def signals(draw):
    ticker = draw(st.sampled_from(["ACME", "BANK.JK", "CHIP.TW", "7000.T"]))
    close = 10 ** draw(st.floats(-4, 6))
    level = st.none() | st.floats(-1, 4).map(lambda times: times * close)
    details = {
        "technical": {
            "prices": prices(
                close=close,
                atr=close * draw(st.floats(0.005, 0.06) | st.floats(0, 3)),
                volatility=draw(st.none() | st.floats(0, 5)),
                **{name: draw(level) for name in ("support", "resistance", "high_52w", "low_52w")},
            )
        },
        "fundamental": {"valuation": Valuation(fair_value=draw(level))},
        "catalyst": {"calendar": (event(days_to_go=draw(st.integers(0, 400))),)},
    }
    score = st.floats(draw(st.sampled_from([0.2, -1])), 1)
    scores = {
        agent: assessment(agent, draw(score), ticker, **details.get(agent, {}))
        for agent in SNAPSHOT_SEATS
        if agent == "technical" or draw(st.integers(0, 5)) < 5
    }
    resolved = draw(st.integers(0, 100))
    item = jury_item(
        ticker,
        profile=draw(st.sampled_from(["conservative", "moderate", "aggressive"])),
        plan_record=PlanRecord(
            resolved=resolved, wins=draw(st.integers(0, resolved)), expected_wins=0.4 * resolved
        ),
    )
    return signal_of(item=item, **scores)


@settings(max_examples=200)
@given(signals())
def test_a_size_is_capped_and_only_a_buy_has_one(signal):
    card = signal.cards[0]
    assert 0 <= card.verdict.size_pct <= 10
    if card.verdict.action != "BUY":
        assert card.verdict.size_pct == 0
        assert not card.thesis or not card.thesis.recommended_action.endswith("position")
        return
    levels = card.thesis.entry_exit_levels
    assert card.verdict.size_pct * (1 - levels.stop / levels.entry) <= 1 + 1e-6
    assert card.investment.rating in ("buy", "strong_buy")
    assert card.momentum.rating != "sell"
    assert card.verdict.odds.payoff >= 1


@settings(max_examples=300)
@given(signals().map(lambda signal: signal.cards[0]).filter(lambda card: card.thesis))
def test_levels_are_in_order_and_the_cases_add_up(card):
    thesis, levels = card.thesis, card.thesis.entry_exit_levels
    first, second, third = levels.targets
    assert 0 < levels.stop < levels.entry <= levels.max_entry < first < second < third
    bull, base, bear = thesis.bull_case, thesis.base_case, thesis.bear_case
    assert bear.price <= levels.stop
    assert bear.price < card.prices.close < bull.price == third
    assert bull.probability + base.probability + bear.probability == pytest.approx(1)
    assert base.probability > max(bull.probability, bear.probability)
    assert thesis.thesis_score == sum(part.score for part in thesis.sub_scores.values())
    assert Card.model_validate_json(card.encode()) == card


@given(signals())
def test_every_claim_is_cited_in_time_and_quotes_its_agents_values(signal):
    results = {result.agent_id: result for result in signal.agents_breakdown}

    def score_of(agent):
        return results[agent].assessments[0].score

    claims = signal.cards[0].verdict.claims
    strong = [each for each in signal.cards[0].verdict.weights if abs(score_of(each)) >= 0.1]
    assert len(claims) == min(len(strong), 5)
    for claim in claims:
        values = {each.value for each in results[claim.agent_id].assessments[0].values}
        assert {float(figure) for figure in re.findall(r"\d+\.\d+", claim.text)} <= values
        assert max(citation.known_at for citation in claim.citations) <= AS_OF
