import random

import pytest

from newsjury.errors import UserError
from training.examples import label_of
from training.synthetic import Pattern, filled, named, read_patterns


def test_each_company_gets_its_own_grade_whichever_comes_first():
    example = filled(Pattern("{B} loses its case against {A}'s unit", (2, -3)), ["Acme", "Norvik"])
    assert example.text == "Norvik loses its case against Acme's unit"
    tones = {example.text[start:end]: label_of(tone) for (start, end), tone in example.targets}
    assert tones == {"Acme": "positive", "Norvik": "negative"}
    assert example.tone is None


def test_a_higher_grade_is_a_better_tone():
    tones = [filled(Pattern("Orders", (grade,)), []).tone for grade in range(-3, 4)]
    scores = [positive - negative for negative, _, positive in tones]
    assert scores == sorted(set(scores))


def test_every_synthetic_headline_is_distinct_and_takes_its_names():
    patterns = read_patterns()
    assert len({pattern.text for pattern in patterns}) == len(patterns)
    assert not [each.text for each in named(patterns, random.Random(0)) if "{" in each.text]


@pytest.mark.parametrize("row", ["{A} soars,4,", "{A} beats {B},2,", "{B} soars,2,", "{A} up,2,1"])
def test_a_row_without_one_grade_for_each_company_is_refused(tmp_path, row):
    (tmp_path / "mine.csv").write_text(f"text,a,b\n{row}\n")
    with pytest.raises(UserError, match=r"mine\.csv.*one grade from -3 to 3"):
        read_patterns(tmp_path)
