import random

from training.examples import SENTFIN, Example, find_span, one_hot
from training.remixing import crossed, remixed

NAMES = ("Acme", "Bank of Norvik", "Calder")


def example(text):
    spans = filter(None, (find_span(text, name) for name in NAMES))
    return Example(SENTFIN, text, targets=tuple((span, one_hot("neutral")) for span in spans))


def names(example):
    return [example.text[start:end] for start, end in example.spans]


def test_crossing_keeps_the_companies_on_each_side_of_the_cut():
    first, second = example("Acme soars on talk of Calder"), example("Calder up on Bank of Norvik")
    mixed = crossed((first, first.text.index(" on ")), (second, second.text.index(" on ")))
    assert (mixed.text, names(mixed)) == ("Acme soars on Bank of Norvik", list(NAMES[:2]))


def test_a_remix_is_often_new_and_never_cuts_or_moves_off_a_name():
    texts = ["Acme soars on talk of Calder", "profit of Bank of Norvik falls on fine for Acme"]
    alike = {"soars": ["dips"], "of": ["about"], "falls": ["skyrockets"], "profit": ["loss"]}
    remixes = remixed([example(text) for text in texts] * 100, alike, random.Random(0))
    assert {name for each in remixes for name in names(each)} == set(NAMES)
    assert len({each.text for each in remixes}) > 20
