import datetime as dt

import pytest

from newsjury.events.batch import Batch, batched
from newsjury.events.facts.context import MacroValue
from newsjury.events.facts.prices import Bar, Split
from newsjury.market.snapshots import memo
from newsjury.market.snapshots.table import SnapshotTable
from tests.support.items import AS_OF
from tests.support.prices import LAST_SESSION, make_bars, make_split, utc, view_of, walk

TICK = dt.timedelta(microseconds=1)
JANUARY, FEBRUARY, MARCH = utc("2024-01-10"), utc("2024-02-10"), utc("2024-03-10")


def figure(value, known_at, subject="CPI", month=1):
    date = dt.date(2023, month, 1)
    return MacroValue(subject=subject, source="test", known_at=known_at, date=date, value=value)


def apply(table, *facts):
    for batch in batched(facts):
        table.apply(Batch.model_validate_json(batch.encode()))


def latest(view):
    return [row.value for row in view.rows(MacroValue, "CPI")]


class Counted:
    def __init__(self, compute):
        self.compute, self.runs = compute, 0

    def __call__(self, *arguments):
        self.runs += 1
        return self.compute(*arguments)


@pytest.mark.parametrize("fact", [figure(1, JANUARY), *make_bars([10])])
def test_a_fact_is_visible_from_its_known_at_and_no_sooner(fact):
    before, then = view_of([fact], fact.known_at - TICK), view_of([fact], fact.known_at)
    assert before.history(type(fact), fact.subject) == before.subjects(type(fact)) == []
    assert then.history(type(fact), fact.subject) == [fact]
    assert then.subjects(type(fact)) == [fact.subject]


def test_a_restatement_never_erases_what_was_known_before():
    table = SnapshotTable([figure(2, MARCH), figure(1, JANUARY)])
    assert latest(table.view(FEBRUARY)) == [1]
    assert latest(table.view(MARCH)) == [2]
    assert [row.value for row in table.view(MARCH).history(MacroValue, "CPI")] == [1, 2]


def test_rows_come_in_the_order_of_what_they_are_about():
    assert latest(view_of([figure(2, JANUARY, month=2), figure(1, MARCH, month=1)])) == [1, 2]


def test_bars_survive_the_topic_and_the_columns_with_their_gaps():
    bars = make_bars([10.01, 10.02], volumes=[None, 5], series="a", as_traded=True)
    bars[0] = bars[0].model_copy(update={"high": None})
    table = SnapshotTable()
    apply(table, *bars)
    assert table.view(AS_OF).history(Bar, "ACME") == bars


def test_a_file_that_is_loaded_again_replaces_its_own_bars():
    table = SnapshotTable(make_bars([10, 11]))
    apply(table, *make_bars([10, 12]))
    assert [bar.close for bar in table.view(AS_OF).history(Bar, "ACME")] == [10, 12]


def test_loading_twice_changes_nothing_and_keeps_the_cache():
    facts = [*make_bars(walk(5)), make_split(LAST_SESSION, 2)]
    table = SnapshotTable(facts)
    read = Counted(lambda view: view.history(Bar, "ACME") + view.history(Split, "ACME"))
    table.view(AS_OF).cached(read)
    apply(table, *facts)
    assert (table.view(AS_OF).cached(read), read.runs) == (facts, 1)


def test_a_cached_result_holds_exactly_while_the_same_facts_are_known():
    table, read = SnapshotTable([figure(1, JANUARY), figure(2, MARCH)]), Counted(latest)
    assert [table.view(time).cached(read) for time in (JANUARY, MARCH - TICK)] == [[1], [1]]
    assert read.runs == 1
    assert table.view(MARCH).cached(read) == [2]
    assert table.view(JANUARY - TICK).cached(read) == []


def test_only_facts_of_a_kind_that_was_read_drop_a_cached_result():
    table, read = SnapshotTable(), Counted(latest)
    table.view(MARCH).cached(read)
    apply(table, *make_bars([10]))
    assert (table.view(MARCH).cached(read), read.runs) == ([], 1)
    apply(table, figure(1, JANUARY))
    assert table.view(MARCH).cached(read) == [1]


def test_a_result_depends_on_all_that_its_cached_parts_read():
    def outer(view):
        return view.cached(latest)

    table = SnapshotTable([figure(2, MARCH)])
    table.view(FEBRUARY).cached(latest)
    assert table.view(FEBRUARY).cached(outer) == []
    assert table.view(MARCH).cached(outer) == [2]
    apply(table, figure(3, MARCH, month=2))
    assert table.view(MARCH).cached(outer) == [2, 3]


def test_a_caught_error_still_depends_on_what_led_to_it():
    def first(view):
        return latest(view)[0]

    def forgiving(view):
        try:
            return view.cached(first)
        except IndexError:
            return None

    table = SnapshotTable([figure(1, MARCH)])
    assert [table.view(time).cached(forgiving) for time in (JANUARY, MARCH)] == [None, 1]


@pytest.mark.parametrize(("clock", "runs"), [("today", 2), ("as_of", 3)])
def test_a_result_that_reads_the_time_holds_only_for_that_time(clock, runs):
    table, read = SnapshotTable(), Counted(lambda view: getattr(view, clock))
    for hours in (0, 23, 24):
        view = table.view(MARCH + dt.timedelta(hours=hours))
        assert view.cached(read) == getattr(view, clock)
    assert read.runs == runs


@pytest.mark.parametrize(("limit", "size"), [("MEMO_ENTRIES", 2), ("MEMO_BYTES", 200)])
def test_the_cache_forgets_what_was_used_least_recently(monkeypatch, limit, size):
    monkeypatch.setattr(memo, limit, size)
    view, make = view_of([]), Counted(lambda view, name: memoryview(bytes(100)))
    for name in "abacab":
        view.cached(make, name)
    assert make.runs == 4


def test_a_result_that_asks_for_an_age_lasts_until_the_answer_changes():
    table, asked = SnapshotTable(), []

    def is_old(view):
        asked.append(view)
        return view.is_older(dt.date(2024, 1, 10), 30)

    times = (JANUARY, FEBRUARY - TICK, FEBRUARY, MARCH, JANUARY)
    assert [table.view(time).cached(is_old) for time in times] == [False, False, True, True, False]
    assert len(asked) == 3


def test_a_forgotten_batch_leaves_the_rows_and_what_was_cached_from_them():
    table = SnapshotTable()
    apply(table, figure(1, JANUARY), figure(2, FEBRUARY, month=2))
    assert table.view(MARCH).cached(latest) == [1, 2]
    (batch,) = batched([figure(1, JANUARY)])
    for _ in range(2):
        table.forget(batch)
        assert table.view(MARCH).cached(latest) == [2]


def test_of_a_subjects_results_for_changing_arguments_only_the_last_is_kept():
    view, join = view_of([]), Counted(lambda view, subject, digest: subject + digest)
    asked = ["A1", "B1", "A1", "A2", "A2", "B1", "A1"]
    assert [view.cached_last(join, *each) for each in asked] == asked
    assert join.runs == 4
