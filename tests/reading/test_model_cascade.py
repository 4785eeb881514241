import numpy as np
import pytest

from newsjury.reading.model_cascade import Cascade, blend

CASCADE = Cascade(first=(1, 1), second=(0, 0, 1), unsure_below=0.8)


def test_members_that_agree_are_sure():
    first = np.array([2.0, 0, 0])
    assert not CASCADE.is_unsure(first, first)
    assert CASCADE.probabilities(first, first, None) == pytest.approx(
        [0.9647, 0.0177, 0.0177], abs=1e-4
    )


def test_members_that_disagree_are_unsure_and_a_second_opinion_settles_it():
    first, second, careful = 3 * np.eye(3)
    assert CASCADE.is_unsure(first, second)
    assert CASCADE.probabilities(first, second, careful) == pytest.approx(
        [0.0453, 0.0453, 0.9094], abs=1e-4
    )


def test_huge_scores_do_not_overflow():
    assert blend([1.0], [np.array([5000.0, 0.0])]) == pytest.approx([1.0, 0.0], abs=1e-4)
