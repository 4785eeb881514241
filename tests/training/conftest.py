import csv
import random

import pytest

VERBS = {"positive": "soars", "neutral": "meets", "negative": "plunges"}
TOPICS = {"Dividend": "declares dividend", "IPO": "files for IPO", "Currencies": "sells yen"}


@pytest.fixture
def labelled(tmp_path):
    """A folder of made-up labelled files whose labels follow from one phrase each."""
    rng, folder = random.Random(0), tmp_path / "labelled"
    folder.mkdir()

    def rows(phrases, count):
        for label in rng.choices(list(phrases), k=count):
            name, place, other = ("".join(rng.sample("bdklmnaeiou", 5)).title() for _ in range(3))
            yield {
                "text": f"{name} {phrases[label]} in {place} {other}",
                "entity": name,
                "label": label,
            }

    for name, phrases, count in [
        ("twitter_sentiment", VERBS, 120),
        ("sentfin", VERBS, 120),
        ("finentity", VERBS, 20),
        ("twitter_topics", TOPICS, 120),
    ]:
        with (folder / f"{name}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, ["text", "entity", "label"])
            writer.writeheader()
            writer.writerows(rows(phrases, count))
    return folder
