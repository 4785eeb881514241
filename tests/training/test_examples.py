import pytest

from newsjury.errors import UserError
from training.examples import SENTFIN, find_span, one_hot, read_examples, read_scored


def test_the_companies_of_one_headline_make_one_example(labelled):
    (labelled / "sentfin.csv").write_bytes(
        b"\xef\xbb\xbfText,Entity, Label\r\n"
        b'"Acme up, Norvik down",Acme,Positive\r\n,,\r\n'
        b"Calder meets,Calder,neutral\r\n"
        b'"Acme up, Norvik down",norvik,negative\r\n'
    )
    first, _ = [each for each in read_examples(labelled.parent) if each.source == SENTFIN]
    assert first.targets == (((0, 4), one_hot("positive")), ((9, 15), one_hot("negative")))


def test_files_for_evaluation_alone_are_never_read_for_training(labelled):
    before = read_examples(labelled)
    for name in ("semeval17_headlines", "fomc_tone"):
        (labelled / f"{name}.csv").write_text("text,entity,label\nAcme soars,Acme,positive\n")
    assert read_examples(labelled) == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no column text, label"),
        (b"text,label\n", "no rows"),
        (b"text;label\nAcme soars;positive\n", "comma-separated"),
        (b"text,label\nAcme soars,bullish\n", "'bullish' is not one of"),
        (b"text,label\nAcme soars,positive\nAcme, Norvik fall,negative\n", "line 3"),
        (b"text,label\nSoci\xe9t\xe9 soars,positive\n", "UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(labelled, content, cause):
    (labelled / "twitter_sentiment.csv").write_bytes(content)
    with pytest.raises(UserError, match=f"twitter_sentiment.csv.*{cause}"):
        read_examples(labelled)


def test_a_score_that_is_no_number_is_refused(tmp_path):
    (tmp_path / "scored.csv").write_text("text,entity,score\nAcme soars,Acme,high\n")
    with pytest.raises(UserError, match="not a number"):
        read_scored(tmp_path / "scored.csv")


def test_a_name_is_found_as_a_whole_word_before_part_of_one():
    assert find_span("Pharma lifts Arm", "ARM") == (13, 16)
    assert find_span("Pharma lifts Arm", "Acme") is None
