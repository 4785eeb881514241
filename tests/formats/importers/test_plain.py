import csv
import datetime as dt
import io
import json
import re

import pytest

from newsjury.errors import UserError
from newsjury.events.facts.base import FACT_TYPES
from newsjury.formats.importers.plain import plain_row
from tests.support.data import FIXTURES, ROOT
from tests.support.files import facts_at, facts_in

EVERY_KIND = FIXTURES / "plain" / "every_kind.jsonl"
KINDS = {k: model for k, model in FACT_TYPES.items() if model.__module__.startswith("newsjury.")}


@pytest.fixture(scope="module")
def facts():
    facts, report = facts_at(EVERY_KIND)
    assert (report.skipped, report.notices) == ([], [])
    return facts


def test_every_kind_has_a_plain_form(facts):
    assert {fact.kind for fact in facts} == set(KINDS)


def test_what_a_dry_run_prints_loads_back(tmp_path, facts):
    printed = "".join(json.dumps(plain_row(fact)) + "\n" for fact in facts)
    assert facts_in(tmp_path, "printed.jsonl", printed)[0] == facts


def test_all_kinds_load_from_one_csv_file(tmp_path, facts):
    rows = [
        {name: json.dumps(v) if isinstance(v, list) else v for name, v in plain_row(fact).items()}
        for fact in facts
    ]
    content = io.StringIO()
    writer = csv.DictWriter(content, sorted({name for row in rows for name in row}))
    writer.writeheader()
    writer.writerows(rows)
    assert facts_in(tmp_path, "all.csv", content.getvalue())[0] == facts


@pytest.mark.parametrize("kind", KINDS)
def test_the_manual_lists_each_field_of_each_kind(kind):
    manual = (ROOT / "docs" / "files.md").read_text("utf-8")
    row = next(line for line in manual.splitlines() if line.startswith(f"| `{kind}` |"))
    listed = set(re.findall(r"`(\w+)`", row))
    if "as `quarters`" in row:
        listed |= set(KINDS["quarters"].model_fields)
    assert set(KINDS[kind].model_fields) - listed <= {"subject", "source", "known_at"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "kind,subject,known_at,date,ratio\nsplit,zq-b,2024-03-01,2024-03-04,2\n"),
        ("a.csv", "Kind,Ticker,Known At,Date,Ratio\nSplits,ZQ/B,1 Mar 2024,4 Mar 2024,2\n"),
        ("ZQ.B.csv", "kind,known_at,date,ratio\nsplit,2024-03-01,2024-03-04,2\n"),
        (
            "a.json",
            '{"kind":"split","subject":"zq.b","known_at":"2024-03-01","date":20240304,"ratio":2}',
        ),
    ],
)
def test_the_ticker_is_respelled_and_a_bare_known_at_is_the_days_end(tmp_path, name, content):
    (split,), _ = facts_in(tmp_path, name, content)
    assert (split.subject, split.date, split.ratio) == ("ZQ.B", dt.date(2024, 3, 4), 2)
    assert split.known_at == dt.datetime(2024, 3, 1, 23, 59, 59, tzinfo=dt.UTC)


@pytest.mark.parametrize("kind", ["companies", "Company"])
def test_a_kind_may_be_given_in_the_singular(tmp_path, kind):
    (company,), _ = facts_in(tmp_path, "a.csv", f"kind,subject,name\n{kind},ACME,Acme\n")
    assert company.kind == "companies"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("split,ACME,2024-03-01,2024-03-04,NaN", "ratio: NaN"),
        ("split,ACME,2024-03-01,2024-03-04,-2", "ratio: Input should be greater"),
        ("split,ACME,,2024-03-04,2", "known_at: Field required"),
        ("merger,ACME,2024-03-01,2024-03-04,2", "'merger' is not one of articles, bars"),
    ],
)
def test_a_bad_row_names_its_field(tmp_path, row, cause):
    with pytest.raises(UserError, match=f"line 2: .*{cause}"):
        facts_in(tmp_path, "a.csv", f"kind,ticker,known_at,date,ratio\n{row}\n")


def test_a_file_without_known_at_is_told_so(tmp_path):
    with pytest.raises(UserError, match="needs a known_at column"):
        facts_in(tmp_path, "a.csv", "kind,ticker,date,foreign_pct\nownership,ACME,2024-03-04,9\n")


def test_a_misspelt_column_is_not_dropped_in_silence(tmp_path):
    content = "kind,ticker,known_at,date,close,volme\nbars,ACME,2024-03-04,2024-03-04,2,100\n"
    _, report = facts_in(tmp_path, "a.csv", content)
    assert "left out: volme" in report.notices[0].text
