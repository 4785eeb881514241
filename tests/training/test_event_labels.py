import gzip
import re
from itertools import pairwise

import pytest

from tests.support.data import REAL_DATA, needs_real_data
from training.events.labels import FOLDER, Label, hash_of, read_labels, with_headlines

SPLITS = sorted(path.stem for path in FOLDER.glob("*.csv"))
SOURCES = {
    "train": {"reactions/train.csv.gz", "reactions/small_companies.csv.gz"},
    "test": {"reactions/validation.csv.gz", "reactions/small_companies.csv.gz"},
}
DIRECTIONS = {"up", "down", "mixed", "none"}


def kinds_in_the_guide():
    guide = (FOLDER / "README.md").read_text(encoding="utf-8")
    section = guide.split("## Kinds")[1].split("## Columns")[0]
    cells = re.findall(r"^\| `\w+` \|(.*)", section, re.MULTILINE)
    return set(re.findall(r"`(\w+)`", " ".join(cells)))


@pytest.mark.parametrize("split", SPLITS)
def test_every_row_follows_the_guide(split):
    kinds = kinds_in_the_guide()
    for label in read_labels(split):
        assert re.fullmatch("[0-9a-f]{16}", label.hash)
        assert label.source in SOURCES[split]
        assert label.stratum
        assert 1 <= len(set(label.kinds)) == len(label.kinds) <= 3
        assert set(label.kinds) <= kinds
        assert len(label.kinds) == 1 or not {"move", "none"} & set(label.kinds)
        assert label.stage in {"done", "proposed", "denied"}
        assert label.novelty in {"new", "preview", "retelling", "opinion"}
        assert label.direction in DIRECTIONS
        assert all(a.end <= b.start for a, b in pairwise(label.companies))
        for company in label.companies:
            assert 0 <= company.start < company.end
            assert company.role in {"subject", "counterparty", "source", "bystander"}
            assert company.direction in DIRECTIONS
            assert company.reaction in DIRECTIONS - {"mixed"}


def test_no_headline_is_labelled_twice_within_or_across_splits():
    hashes = [label.hash for split in SPLITS for label in read_labels(split)]
    assert len(set(hashes)) == len(hashes) >= 1000


def test_a_label_is_joined_to_its_headline_and_a_missing_one_is_an_error(tmp_path):
    (tmp_path / "news.csv.gz").write_bytes(gzip.compress(b"headline\nAcme rises\nBirch falls\n"))
    present, absent = (
        Label(hash_of(text), "news.csv.gz", "random", ("move",), "done", "new", "none", ())
        for text in ["Birch falls", "Cedar stalls"]
    )
    assert with_headlines([present], tmp_path) == [("Birch falls", present)]
    with pytest.raises(LookupError, match="1 of the labelled headlines"):
        with_headlines([present, absent], tmp_path)


@needs_real_data
@pytest.mark.parametrize("split", SPLITS)
def test_every_headline_is_found_and_holds_its_spans(split):
    for headline, label in with_headlines(read_labels(split), REAL_DATA):
        for company in label.companies:
            name = headline[company.start : company.end]
            assert len(name.strip()) == company.end - company.start
