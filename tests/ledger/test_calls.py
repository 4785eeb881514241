import datetime as dt

import pytest

from newsjury.trading.calls import calls_in, plan_of
from newsjury.trading.plans import first_session
from tests.support.ledger import avoiding, buying, calling, judged


@pytest.mark.parametrize(
    ("ticker", "as_of", "session"),
    [
        ("ACME", "2024-10-15T13:29:59Z", "2024-10-15"),
        ("ACME", "2024-10-15T13:30:00Z", "2024-10-16"),
        ("ACME", "2024-10-16T02:00:00Z", "2024-10-16"),
        ("ACME", "2024-10-19T12:00:00Z", "2024-10-21"),
        ("ACME", "2024-07-03T20:00:00Z", "2024-07-05"),
        ("ACME.JK", "2024-10-15T23:00:00Z", "2024-10-16"),
        ("ACME.JK", "2024-10-16T03:00:00Z", "2024-10-17"),
    ],
)
def test_a_call_starts_at_the_first_open_after_its_signal(ticker, as_of, session):
    assert str(first_session(ticker, dt.datetime.fromisoformat(as_of))) == session


def test_a_score_is_a_call_from_fifteen_hundredths():
    signal = calling(1, up=0.15, down=-0.15, weak=0.149, silent=0)
    assert {call.caller: call.score for call in calls_in(signal)} == {"up": 0.15, "down": -0.15}


def test_an_agent_is_held_to_its_own_score_and_not_to_the_verdict():
    signal = judged(1, fundamental=-0.9, technical=-0.6, smart_money=-0.7, catalyst=0.3)
    sides = {call.caller: call.score > 0 for call in calls_in(signal)}
    assert (sides["catalyst"], sides["verdict"]) == (True, False)


def test_a_hold_is_no_call():
    signal = judged(1, fundamental=0.2, technical=0.0)
    assert [call.caller for call in calls_in(signal)] == ["fundamental"]


def test_only_a_buy_has_a_plan_and_it_aims_at_the_second_target():
    card = buying().cards[0]
    assert plan_of(card).target == card.thesis.entry_exit_levels.targets[1]
    assert plan_of(card).prior == card.verdict.odds.prior
    assert plan_of(avoiding(1).cards[0]) is None
