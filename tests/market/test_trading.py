import datetime as dt

import pytest

from newsjury.events.facts.prices import Halt
from newsjury.events.item import TradingState
from newsjury.market.exchanges.limits import price_limits
from newsjury.market.snapshots.table import SnapshotTable
from newsjury.market.tradability import trading_state
from tests.support.items import AS_OF
from tests.support.prices import LAST_SESSION, make_bars, make_split, utc, view_of

JAKARTA = "ZETA.JK"


def halt(began, resumed=None, source="halts", **fields):
    first = Halt(subject="ACME", source=source, known_at=utc(began), halted_at=utc(began), **fields)
    if resumed is None:
        return [first]
    return [first, first.model_copy(update={"known_at": utc(resumed), "resumed_at": utc(resumed)})]


def halted_at(facts, *times):
    table = SnapshotTable(facts)
    return [trading_state(table.view(utc(time)), "ACME").halted for time in times]


def jakarta(*closes, facts=(), as_of=AS_OF):
    return trading_state(view_of([*make_bars(closes, JAKARTA), *facts], as_of), JAKARTA)


def test_without_data_trading_is_normal():
    assert trading_state(view_of([]), "ACME") == TradingState()


def test_a_halt_lasts_from_its_start_until_trading_resumes():
    facts = halt("2024-10-14T15:00", "2024-10-14T16:00")
    times = "2024-10-14T14:59", "2024-10-14T15:00", "2024-10-14T15:59", "2024-10-14T16:00"
    assert halted_at(facts, *times) == [False, True, True, False]


def test_a_halt_says_why():
    state = trading_state(view_of(halt("2024-10-14T15:00", reason="news pending")), "ACME")
    assert state.reason == "Halted since 2024-10-14: news pending."


def test_a_halt_without_an_end_is_ended_only_by_a_later_session_with_trades():
    facts = [*halt("2024-10-10T15:00"), *make_bars([10, 10, 9], volumes=[500, 0, 900])]
    times = "2024-10-10T22:00", "2024-10-11T22:00", "2024-10-14T22:00"
    assert halted_at(facts, *times) == [True, True, False]


def test_one_source_s_resumption_ends_the_halt_that_another_timed_later():
    facts = [
        *halt("2024-10-14T15:00:02.345", source="feed"),
        *halt("2024-10-14T15:00:02", "2024-10-14T16:00"),
    ]
    assert halted_at(facts, "2024-10-14T15:30", "2024-10-14T16:00") == [True, False]


def test_an_earlier_resumption_does_not_end_a_new_halt():
    facts = [*halt("2024-10-14T15:00", "2024-10-14T16:00"), *halt("2024-10-14T17:00")]
    assert halted_at(facts, "2024-10-14T18:00") == [True]


def test_a_volatility_pause_ends_with_its_session():
    facts = halt("2024-10-14T19:50", pause=True)
    assert halted_at(facts, "2024-10-14T19:59", "2024-10-14T20:00") == [True, False]


def test_a_latest_session_without_volume_is_a_halt_until_trading_resumes():
    idle = make_bars([10, 10], volumes=[500, 0])
    assert halted_at(idle, "2024-10-15T15:00") == [True]
    resumed = [*idle, *halt("2024-10-14T12:00", "2024-10-15T14:00")]
    assert halted_at(resumed, "2024-10-15T13:59", "2024-10-15T14:00") == [True, False]


@pytest.mark.parametrize("volume", [0, None])
def test_prices_that_move_without_ever_having_volume_are_not_halted(volume):
    assert halted_at(make_bars([10, 11], volumes=[volume] * 2), "2024-10-15") == [False]


@pytest.mark.parametrize(
    ("date", "previous", "lowest", "highest"),
    [
        ("2020-03-13", 1_000, 930, 1_250),
        ("2023-06-02", 1_010, 940, 1_260),
        ("2023-06-05", 1_000, 850, 1_250),
        ("2023-09-04", 200, 130, 270),
        ("2023-09-04", 202, 152, 252),
        ("2023-09-04", 5_000, 3_750, 6_250),
        ("2023-09-04", 5_025, 4_020, 6_025),
        ("2025-04-08", 9_000, 7_650, 10_800),
    ],
)
def test_indonesian_limits_follow_their_date_and_round_inward(date, previous, lowest, highest):
    assert price_limits(JAKARTA, dt.date.fromisoformat(date), previous) == (lowest, highest)


@pytest.mark.parametrize(
    ("close", "state"),
    [(750, "limit_down"), (755, "normal"), (1_245, "normal"), (1_250, "limit_up")],
)
def test_only_a_close_at_the_limit_counts(close, state):
    assert jakarta(1_000, close).circuit_state == state


def test_a_limit_ends_with_the_next_bar_or_once_it_is_out_of_date():
    assert jakarta(1_000, 750, 760).circuit_state == "normal"
    assert jakarta(1_000, 750, as_of=utc("2024-10-17")).circuit_state == "normal"


def test_a_split_is_no_limit_down():
    assert jakarta(1_500, 1_000, facts=[make_split(LAST_SESSION, 1.5, JAKARTA)]) == TradingState()


def test_limits_and_floors_apply_only_where_the_exchange_has_them():
    assert jakarta(51, 50).floor_price
    assert not jakarta(50, 51).floor_price
    assert trading_state(view_of(make_bars([70, 50])), "ACME") == TradingState()
