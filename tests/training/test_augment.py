import random
from collections import Counter

from training.augment import varied, with_implied_labels
from training.examples import SENTFIN, TWEETS, Example, label_of, one_hot, read_examples

GOOD, BAD = one_hot("positive"), one_hot("negative")


def named(example):
    return [(example.text[start:end], label_of(tone)) for (start, end), tone in example.targets]


def test_a_headline_has_a_tone_only_when_its_companies_share_it():
    def implied(*tones):
        targets = tuple(zip([(0, 4), (9, 15)], tones, strict=True))
        example = Example(SENTFIN, "Acme and Norvik", targets=targets)
        return with_implied_labels(example, random.Random(0)).tone

    assert label_of(implied(BAD, BAD)) == "negative"
    assert implied(GOOD, BAD) is None


def test_a_tweets_tone_goes_to_the_company_of_its_cashtag_and_not_to_the_bank():
    tweet = Example(TWEETS, "$NRVK - Calder Bank cuts Norvik https://example.com/a", tone=BAD)
    versions = {with_implied_labels(tweet, random.Random(seed)) for seed in range(10)}
    assert sorted(each.text for each in versions) == [
        "$NRVK - Calder Bank cuts Norvik",
        "Calder Bank cuts Norvik",
    ]
    assert all(named(each) == [("Norvik", "negative")] for each in versions)


def test_a_tweet_about_two_companies_implies_nothing_about_either():
    tweet = Example(TWEETS, "$ACM $NRVK - Acme takes share from Norvik", tone=GOOD)
    assert with_implied_labels(tweet, random.Random(0)) == tweet


def test_joining_texts_keeps_every_company_with_its_label(labelled):
    examples = read_examples(labelled)
    changed = varied(examples, random.Random(0))
    assert len(changed) < len(examples)
    before, after = (Counter(n for e in part for n in named(e)) for part in (examples, changed))
    assert after == before
