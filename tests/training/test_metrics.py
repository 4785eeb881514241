import pytest

from training.metrics import Answer, calibration_error, rank_correlation


def test_confidence_that_matches_accuracy_has_no_calibration_error():
    assert calibration_error([Answer(True, 0.75)] * 3 + [Answer(False, 0.75)]) == 0


def test_too_much_and_too_little_confidence_do_not_cancel():
    assert calibration_error([Answer(False, 1.0), Answer(True, 0.5)]) == 0.75


@pytest.mark.parametrize(
    ("values", "expected"),
    [([1, 10, 100, 1000], 1), ([4, 3, 2, 1], -1), ([1, 2, 2, 3], 0.9**0.5), ([7, 7, 7, 7], 0)],
)
def test_rank_correlation_heeds_order_alone_and_shares_ties(values, expected):
    assert rank_correlation(values, [1, 2, 3, 4]) == pytest.approx(expected)
