from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsjury.errors import UserError
from training.examples import Example, read_examples
from training.splits import (
    NEAR_DUPLICATE,
    near_duplicates,
    require_each_kind,
    split,
    unlike,
    words_of,
)


def alike(first, second):
    return len(first & second) / len(first | second) >= NEAR_DUPLICATE


@given(st.lists(st.frozensets(st.sampled_from("abcdefghijkl"), min_size=1), max_size=15))
def test_the_index_finds_every_pair_that_comparing_all_would(texts):
    pairs = combinations(range(len(texts)), 2)
    assert set(near_duplicates(texts)) == {(a, b) for a, b in pairs if alike(texts[a], texts[b])}


def test_no_held_out_text_resembles_one_in_another_split_or_file(labelled):
    examples = read_examples(labelled)
    copies = [Example("other", f"$AB {each.text} again 12%") for each in examples[::2]]
    splits = split(examples + copies)
    parts = [splits.train, splits.validation, splits.test]
    assert all(parts)
    assert sum(map(len, parts)) == len(examples + copies)
    for pair in combinations([[words_of(each.text) for each in part] for part in parts], 2):
        assert not any(alike(*texts) for texts in product(*pair))


def test_the_order_of_the_rows_does_not_change_the_split(labelled):
    examples = read_examples(labelled)
    assert set(split(examples).test) == set(split(examples[::-1]).test)


def test_a_text_like_a_training_text_is_left_out_of_evaluation():
    trained = ["Acme profit rises 5% on strong demand"]
    assert unlike(["ACME profit rises 9% on strong demand!", "Norvik falls"], trained) == [1]


def test_too_little_data_is_refused_before_training(labelled):
    examples = read_examples(labelled)
    require_each_kind(split(examples))
    with pytest.raises(UserError, match="three topics"):
        require_each_kind(split([each for each in examples if each.topic != "IPO"]))
