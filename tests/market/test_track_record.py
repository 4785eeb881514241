import datetime as dt

import pytest

from newsjury.events.facts.control import VERDICT, CallTally, PlanTally
from newsjury.events.item import PlanRecord
from newsjury.market.track_record import ledger_weights, plan_record, verdict_record, weight
from tests.support.ledger import close_of, day, view_of


def tally(session, calls, hits, subject="technical"):
    when = {"session": day(session), "known_at": close_of(session + 19)}
    return CallTally(subject=subject, calls=calls, hits=hits, **when)


@pytest.mark.parametrize(
    ("calls", "hits", "expected"),
    [(0, 0, 1), (20, 10, 1), (30, 20, 1.2), (30, 10, 0.8), (100, 100, 1.5), (100, 0, 0.5)],
)
def test_a_weight_is_twice_the_smoothed_hit_rate_within_its_bounds(calls, hits, expected):
    assert weight(calls, hits) == expected


def test_a_weight_is_known_from_the_close_that_earned_it():
    facts = [tally(1, 30, 20)]
    assert ledger_weights(view_of(facts, as_of=close_of(20) - dt.timedelta(seconds=1))) == {}
    assert ledger_weights(view_of(facts, as_of=close_of(20))) == {"technical": 1.2}


def test_sessions_add_up_but_a_restated_one_counts_once():
    facts = [tally(1, 4, 4), tally(2, 20, 15), tally(1, 10, 5), tally(1, 10, 5)]
    assert ledger_weights(view_of(facts)) == {"technical": 1.2}


def test_the_verdict_has_a_record_but_no_weight():
    view = view_of([tally(1, 3, 2, VERDICT)])
    assert ledger_weights(view) == {}
    assert (verdict_record(view).calls, verdict_record(view).hits) == (3, 2)


def test_plans_of_one_session_that_end_on_different_days_add_up():
    facts = [
        PlanTally(session=day(1), known_at=close_of(end), resolved=2, wins=1, expected_wins=0.7)
        for end in (3, 9)
    ]
    assert plan_record(view_of(facts)) == PlanRecord(resolved=4, wins=2, expected_wins=1.4)
