import csv
import datetime as dt
import gzip
import io
import json
import os
import subprocess
import sys

import pytest

from newsjury.errors import UserError
from tests.support.data import FIXTURES
from tests.support.files import facts_at, facts_in, news_at, news_in, workbook

NEWS, BARS = FIXTURES / "news" / "stories.csv", FIXTURES / "plain" / "bars.csv"


def text(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


def objects(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def respelled(rows, change):
    return [rows[0], *([change(cell) for cell in row] for row in rows[1:])]


def times_as(change):
    return lambda cell: change(dt.datetime.fromisoformat(cell)) if cell.endswith(":00Z") else cell


def typed(cell):
    if cell.replace(".", "").isdigit():
        return float(cell)
    return times_as(lambda time: time.replace(tzinfo=None))(cell)


def in_german(cell):
    is_number = cell.replace(".", "").isdigit()
    return f"{float(cell):,.2f}".translate(str.maketrans(",.", ".,")) if is_number else cell


WAYS = {
    "tabs": lambda rows: text(rows, "\t"),
    "semicolons and decimal commas": lambda rows: text(respelled(rows, in_german), ";"),
    "a declared separator": lambda rows: "sep=|\n" + text(rows, "|"),
    "a byte order mark": lambda rows: text(rows).encode("utf-8-sig"),
    "UTF-16": lambda rows: text(rows, "\t").encode("utf-16"),
    "Windows-1252": lambda rows: text(rows).encode("cp1252"),
    "old Mac line ends": lambda rows: text(rows).replace("\r\n", "\r"),
    "NUL padding": lambda rows: text(rows).replace("\r\n", "\0\0\r\n"),
    "gzip": lambda rows: gzip.compress(text(rows).encode()),
    "capitals": lambda rows: text([[n.upper().replace("_", " ") for n in rows[0]], *rows[1:]]),
    "other column order": lambda rows: text([row[::-1] for row in rows]),
    "a title and a footer": lambda rows: text([["My export"], [], *rows, ["Source: my desk"]]),
    "empty rows": lambda rows: text([rows[0], [], [""] * len(rows[0]), *rows[1:], []]),
    "a repeated header": lambda rows: text([*rows[:2], rows[0], *rows[2:]]),
    "day first": lambda rows: text(respelled(rows, times_as(lambda t: f"{t:%d/%m/%Y %H:%M}"))),
    "month first": lambda rows: text(respelled(rows, times_as(lambda t: f"{t:%m/%d/%Y %I:%M %p}"))),
    "Unix times": lambda rows: text(respelled(rows, times_as(lambda t: int(t.timestamp())))),
    "xlsx": lambda rows: workbook(Data=[["My export"], [], *respelled(rows, typed)]),
    "JSON": lambda rows: json.dumps({"results": objects(rows)}, indent=2),
    "JSON Lines": lambda rows: "\n".join(map(json.dumps, objects(rows))),
}


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8").splitlines()))


@pytest.mark.parametrize("way", WAYS)
def test_news_saved_another_way_gives_the_same_items(tmp_path, way):
    items, report = news_in(tmp_path, NEWS.name, WAYS[way](rows_of(NEWS)))
    assert (len(items), report.skipped) == (4, [])
    assert items == news_at(NEWS)[0]


@pytest.mark.parametrize("way", WAYS)
def test_a_table_saved_another_way_gives_the_same_facts(tmp_path, way):
    facts, report = facts_in(tmp_path, BARS.name, WAYS[way](rows_of(BARS)))
    assert (len(facts), report.skipped) == (3, [])
    assert facts == facts_at(BARS)[0]


def test_an_ambiguous_date_stops_the_file_until_the_user_settles_it(tmp_path):
    content = "date,headline\n01/02/2024 10:00,Acme rises\n"
    with pytest.raises(UserError, match=r"line 2: date '01/02/2024 10:00' .* --date-order"):
        news_in(tmp_path, "news.csv", content)
    (item,), _ = news_in(tmp_path, "news.csv", content, date_order="dmy")
    assert item.published_at.month == 2


def test_a_column_with_both_date_orders_is_refused(tmp_path):
    with pytest.raises(UserError, match="both orders"):
        news_in(tmp_path, "news.csv", "date,headline\n13/02/2024,One\n02/14/2024,Two\n")


def test_an_ambiguous_number_stops_the_file_until_the_user_settles_it(tmp_path):
    content = "kind;ticker;known_at;date;close\nbars;ACME;2024-03-04;2024-03-04;1.234\n"
    with pytest.raises(UserError, match=r"line 2: close '1.234' .* --decimal"):
        facts_in(tmp_path, "bars.csv", content)
    (bar,), _ = facts_in(tmp_path, "bars.csv", content, decimal="comma")
    assert bar.close == 1234


def test_two_columns_of_one_name_that_differ_are_refused(tmp_path):
    with pytest.raises(UserError, match="2 columns are called 'title'"):
        news_in(tmp_path, "news.csv", "date,title,title\n2024-03-04,One,Two\n")


def test_the_machines_zone_and_locale_change_nothing(tmp_path):
    path = tmp_path / "news.csv"
    path.write_text("date,headline\n14 Mar 2024 9:30,Café opens\n1710408600,Café shuts\n", "utf-8")

    def output(**variables):
        command = [sys.executable, "-m", "newsjury_cli", "publish", "--dry-run", path]
        return subprocess.run(command, env=os.environ | variables, capture_output=True).stdout

    plain = output(TZ="UTC", LC_ALL="C.UTF-8")
    assert plain.count(b"2024-03-14T09:30:00Z") == 2
    assert (
        output(TZ="Asia/Jakarta", LC_ALL="POSIX", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0") == plain
    )
