import datetime as dt

import numpy as np
import pytest

from newsjury_embedded.backtest.intervals import critical_t, estimate

DAYS = np.busday_offset("2024-01-01", np.arange(250)).tolist()


@pytest.mark.parametrize(
    ("degrees", "level", "tabled"),
    [(2, 0.95, 4.303), (6, 0.95, 2.447), (60, 0.95, 2.000), (2, 0.999, 31.599), (10, 0.999, 4.587)],
)
def test_critical_values_are_students(degrees, level, tabled):
    assert critical_t(degrees, level) == pytest.approx(tabled, abs=0.002)


@pytest.mark.parametrize("horizon", [1, 5, 20])
def test_intervals_keep_their_level_for_overlapping_calls_on_stocks_that_move_together(horizon):
    noise, stocks, trials = np.random.default_rng(horizon), 4, 400
    sessions = [day for day in DAYS for _ in range(stocks)]
    means = rates = naive = 0
    for _ in range(trials):
        rows = len(DAYS) + horizon
        prices = np.cumsum(noise.normal(size=(rows, 1)) + noise.normal(size=(rows, stocks)), axis=0)
        returns = (prices[horizon:] - prices[:-horizon]).ravel()
        low, high = estimate(returns, sessions, horizon).interval()
        means += low <= 0 <= high
        low, high = estimate(returns > 0, sessions, horizon).rate_interval()
        rates += low <= 0.5 <= high
        naive += abs(returns.mean()) <= 1.96 * returns.std() / np.sqrt(len(returns))
    assert 0.92 <= means / trials <= 0.98
    assert 0.92 <= rates / trials <= 0.99
    assert naive / trials < 0.85


def test_many_calls_within_one_horizon_give_no_interval():
    found = estimate([0.01, 0.02] * 200, DAYS[:20] * 20, horizon=20)
    assert (found.mean, found.interval(), found.rate_interval()) == (
        pytest.approx(0.015),
        None,
        None,
    )


def test_a_long_pause_between_two_calls_is_no_evidence():
    assert estimate([0.01, 0.02], [DAYS[0], DAYS[0] + dt.timedelta(900)], 5).interval() is None


def test_a_perfect_record_is_not_certain():
    low, high = estimate([True] * 100, DAYS[:100], horizon=20).rate_interval()
    assert low < 0.5 and high == pytest.approx(1)
