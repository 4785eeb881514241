import pytest

from newsjury.reading.model.classifier import load_model
from tests.support.data import REAL_DATA, needs_real_data
from training.evaluate import accuracies, correlations, main
from training.examples import SENTFIN, Example, one_hot


def test_accuracy_counts_each_company_of_a_headline():
    targets = (((0, 4), one_hot("positive")), ((19, 25), one_hot("neutral")))
    example = Example(SENTFIN, "Acme shares surge; Norvik shares plunge", targets=targets)
    per_company, differing = accuracies(load_model(), [example])
    assert (per_company.value, per_company.rows, per_company.missed) == (0.5, 2, True)
    assert (differing.value, differing.missed) == (0.5, False)


def test_a_missed_goal_is_shown_and_fails_the_command(labelled, capsys):
    path = labelled / "twitter_topics.csv"
    path.write_text(path.read_text().replace(",Dividend", ",Politics"))
    with pytest.raises(SystemExit, match="1"):
        main(["--data", str(labelled)])
    out, err = capsys.readouterr()
    assert next(line for line in out.splitlines() if "Topic" in line).endswith("MISSED")
    assert "no " + str(labelled / "semeval17_headlines.csv") in err


@needs_real_data
def test_the_shipped_model_ranks_headlines_of_a_source_it_never_saw():
    path = REAL_DATA / "labelled" / "semeval17_headlines.csv"
    per_company, _ = correlations(load_model(), path, [])
    assert not per_company.missed
