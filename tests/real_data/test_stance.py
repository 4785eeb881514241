import csv

from newsjury.reading.extraction.stance import stance_of
from newsjury.reading.taxonomy import CLEAR_STANCE
from tests.support.data import REAL_DATA, needs_real_data


def label_of(text):
    stance = stance_of(text) or 0
    return "neutral" if abs(stance) < CLEAR_STANCE else "hawkish" if stance > 0 else "dovish"


@needs_real_data
def test_the_stance_of_fomc_sentences_beats_calling_them_all_neutral():
    with (REAL_DATA / "labelled" / "fomc_tone.csv").open(encoding="utf-8") as file:
        pairs = [(row["label"], label_of(row["text"])) for row in csv.DictReader(file)]
    right = sum(label == read for label, read in pairs) / len(pairs)
    neutral = sum(label == "neutral" for label, _ in pairs) / len(pairs)
    opposite = sum({*pair} == {"hawkish", "dovish"} for pair in pairs) / len(pairs)
    print(
        f"{len(pairs)} sentences: {right:.1%} right, {opposite:.1%} opposite; {neutral:.1%} neutral"
    )
    assert right > neutral + 0.05
    assert opposite < 0.06
