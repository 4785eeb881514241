import gzip
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsjury.errors import UserError
from newsjury.formats.files.source import Source
from newsjury.formats.values.options import ReadOptions
from tests.support.data import FIXTURES
from tests.support.files import facts_at, facts_in, news_at, news_in, saved, workbook

HEADER = "published_at,headline,url\n"
GOOD = "2024-03-04T10:00:00Z,Acme rises,https://news.example/1\n"
ENTITIES = '<?xml version="1.0"?><!DOCTYPE r [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>'


def swollen_workbook():
    content = io.BytesIO(workbook(Data=[["headline"], ["Acme rises"]]))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", b" " * 20_000_000)
    return content.getvalue()


REFUSALS = {
    "the file is empty": lambda: "",
    "no usable row": lambda: HEADER,
    "the first is line 2: published_at: 'soon'": lambda: HEADER + "soon,Acme rises,\n",
    "not a known form of .*'colour', 'size'": lambda: "colour,size\nred,3\n",
    "web page": lambda: "<!DOCTYPE html><html><body>Sign in</body></html>",
    "not text or a workbook": lambda: bytes(range(256)),
    "sent an error in place of data: Slow down": lambda: '{"Information": "Slow down"}',
    "not valid JSON: line 2": lambda: '[{"headline":\n"Acme',
    "gzip file is damaged": lambda: gzip.compress(GOOD.encode() * 50)[:-20],
    "workbook cannot be opened": lambda: workbook(Data=[["headline"], ["x"]])[:-30],
    "unpacks to more than the limit": lambda: gzip.compress(b"0" * 20_000_000),
    "200 times its size": swollen_workbook,
    "limit of 257 MB of memory": lambda: workbook(Data=[["title"], *[[]] * 5_000, {"XFD": "x"}]),
    "nested deeper than the limit of 64": lambda: "[" * 100_000 + "]" * 100_000,
    "declares entities": lambda: f"{ENTITIES}<rss><channel><title>&b;</title></channel></rss>",
}


@pytest.mark.parametrize("read", [news_in, facts_in])
@pytest.mark.parametrize("cause", REFUSALS)
def test_an_unusable_file_is_refused_with_its_name_and_cause(tmp_path, read, cause):
    with pytest.raises(UserError, match=f"input.dat: .*{cause}"):
        read(tmp_path, "input.dat", REFUSALS[cause]())


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2024-13-45,Acme falls,", "is not a date"),
        ("2024-03-04,,", "headline: missing"),
        ("2024-03-04,Acme falls, rises,https://news.example", "4 cells and the header 3"),
        ('2024-03-04,"Acme falls,', "never closed"),
        (f"2024-03-04,{'x' * 2_001},", "the limit is 2,000"),
    ],
    ids=range(5),
)
def test_a_bad_row_is_reported_with_its_line_and_costs_no_other(tmp_path, row, cause):
    items, report = news_in(tmp_path, "news.csv", f"{HEADER}{GOOD}{row}\n{GOOD}")
    (skipped,) = report.skipped
    assert (len(items), skipped.where) == (2, "line 3")
    assert cause in skipped.cause


def test_a_broken_or_too_deep_json_line_costs_no_other(tmp_path):
    deep = '{"headline": "x", "metadata": ' + '{"a":' * 70 + "1" + "}" * 71
    lines = ['{"headline": "One"}', '{"headline": "Tw', deep, '{"headline": "Four"}']
    items, report = news_in(tmp_path, "news.jsonl", "\n".join(lines))
    assert [item.headline for item in items] == ["One", "Four"]
    assert [each.where for each in report.skipped] == ["line 2", "line 3"]


def test_in_a_folder_a_broken_file_fails_alone_and_other_files_are_passed_over(tmp_path):
    saved(tmp_path, "deep/good.csv", HEADER + GOOD)
    saved(tmp_path, "broken.json", '[{"headline":')
    saved(tmp_path, "README.md", HEADER + GOOD)
    saved(tmp_path, ".hidden.csv", HEADER + GOOD)
    (tmp_path / "loop").symlink_to(tmp_path)
    items, report = news_at(tmp_path, tmp_path / "deep" / "good.csv")
    assert len(items) == 1
    assert [each.file for each in report.failed] == [str(tmp_path / "broken.json")]
    assert [each.file for each in report.notices] == [str(tmp_path / "README.md")]


def test_a_missing_path_and_a_useless_folder_are_errors(tmp_path):
    with pytest.raises(UserError, match="no such file or folder"):
        news_at(tmp_path / "absent.csv")
    saved(tmp_path, "other.csv", "colour,size\nred,3\n")
    with pytest.raises(UserError, match="no file in it holds usable news"):
        news_at(tmp_path)


def test_every_sheet_of_a_workbook_is_read(tmp_path):
    book = workbook(May=[["title"], ["One"]], Notes=[["by"], ["me"]], June=[["title"], ["Two"]])
    items, report = news_in(tmp_path, "news.xlsx", book)
    assert [item.headline for item in items] == ["One", "Two"]
    assert report.notices[0].file.endswith("sheet Notes")


def test_company_lists_are_read_before_the_files_that_need_them():
    facts, _ = facts_at(FIXTURES / "news" / "stories.csv", FIXTURES / "reference" / "companies.csv")
    assert {fact.subject for fact in facts if fact.kind == "articles"} == {"ACME", "BOLT"}


@pytest.mark.parametrize(
    ("name", "ticker"),
    [
        ("ACME.csv", "ACME"),
        ("BRK-B.csv.gz", "BRK.B"),
        ("stooq_nvda_us_d.csv", "NVDA"),
        ("all_data_for_ASML (1).xlsx", "ASML"),
        ("BBCA.JK_daily.csv", "BBCA.JK"),
    ],
)
def test_the_ticker_comes_from_the_files_name_unless_it_is_given(name, ticker):
    assert Source(name, b"").ticker() == ticker
    assert Source(name, b"", ReadOptions(ticker="bolt")).ticker() == "BOLT"


@pytest.mark.parametrize("name", ["BBCA.csv", "Data Historis BBCA.csv"])
def test_a_code_known_only_in_indonesia_gets_its_suffix_with_a_notice(name):
    source = Source(name, b"")
    assert source.ticker() == "BBCA.JK"
    assert "about BBCA.JK" in source.report.notices[0].text


def test_a_header_in_angle_brackets_is_no_markup():
    assert Source("a.txt", b"<TICKER>,<DATE>\nACME,20240304\n").table.has("ticker", "date")


@pytest.mark.parametrize("name", ["prices.csv", "NVDA_vs_AMD.csv"])
def test_a_name_with_no_ticker_or_two_asks_for_one(name):
    with pytest.raises(UserError, match="pass --ticker"):
        Source(name, b"").ticker()


@pytest.mark.parametrize("option", ["timezone", "date_order", "decimal", "encoding"])
def test_a_wrong_option_is_named(option):
    with pytest.raises(UserError, match=f"--{option.replace('_', '-')}: 'martian'"):
        ReadOptions(**{option: "martian"})


SAMPLES = ["news/stories.csv", "news/stories.jsonl", "news/feed.rss", "plain/bars.csv"]


@given(st.sampled_from(SAMPLES), st.integers(0, 400), st.integers(0, 20), st.binary(max_size=4))
def test_a_damaged_file_gives_rows_or_a_user_error(tmp_path_factory, sample, at, cut, junk):
    content = (FIXTURES / sample).read_bytes()
    path = saved(
        tmp_path_factory.getbasetemp(), "damaged", content[:at] + junk + content[at + cut :]
    )
    try:
        rows, _ = facts_at(path) if "plain" in sample else news_at(path)
    except UserError as error:
        assert str(error).startswith(str(path))
    else:
        assert rows
