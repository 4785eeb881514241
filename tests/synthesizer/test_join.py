"""The join's outcome depends on the two logs alone."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsjury.events.result import AgentResult, Deadline
from newsjury.events.roster import AgentSpec
from newsjury_synthesizer.join.partition import Checkpoint, GapError, Join
from tests.support.items import make_item

AGENTS = ("a", "b", "c")
EXPECTED = tuple(AgentSpec(agent_id=agent, role="news") for agent in AGENTS)
ITEMS = [make_item(id=f"item{offset}", expected=EXPECTED) for offset in range(5)]


def result(offset, agent, **fields):
    fields = {"item_id": f"item{offset}", **fields}
    return AgentResult(agent_id=agent, item_offset=offset, **fields)


def deadline(offset):
    return Deadline(item_id=f"item{offset}", item_offset=offset)


@st.composite
def results_logs(draw):
    """Any order, with repeats that differ, strangers, and agents that are dead for some items."""
    records = []
    for offset in range(len(ITEMS)):
        alive = draw(st.sets(st.sampled_from(AGENTS)) | st.just(set(AGENTS)))
        for agent in sorted(alive):
            copies = draw(st.integers(1, 2))
            records += [result(offset, agent, reasoning=str(copy)) for copy in range(copies)]
        records += [deadline(offset)] * draw(st.integers(int(len(alive) < len(AGENTS)), 2))
        noise = [result(offset, "stranger"), result(offset, "a", item_id="another"), None]
        records += draw(st.lists(st.sampled_from(noise), max_size=2))
    return draw(st.permutations(records))


def right_answers(log):
    """The rule, written the plain way: each agent's first result before the first deadline."""
    answers = {}
    for offset, item in enumerate(ITEMS):
        firsts = {}
        for record in log:
            if record is None or (record.item_offset, record.item_id) != (offset, item.id):
                continue
            if isinstance(record, Deadline):
                break
            if record.agent_id in AGENTS:
                firsts.setdefault(record.agent_id, record)
        answers[offset] = tuple(firsts.values())
    return answers


class Reader:
    """A synthesizer's life on the two logs, one step at a time."""

    def __init__(self, log):
        self.log, self.committed, self.published = log, Checkpoint(0, 0), []
        self.crash()

    def crash(self):
        self.join, self.in_flight = Join(self.committed), []

    def read_item(self):
        if (offset := self.join.next_item) < len(ITEMS):
            self.send(self.join.read_item(offset, ITEMS[offset]))

    def read_result(self):
        if (offset := self.join.next_result) < len(self.log):
            self.send(self.join.read_result(offset, self.log[offset]))

    def send(self, closed):
        self.in_flight += [closed] if closed else []

    def confirm(self):
        if self.in_flight:
            self.published.append(self.in_flight.pop())
            self.join.confirm(self.published[-1].offset)

    def commit(self):
        self.committed = self.join.checkpoint()

    def finish(self):
        for _ in range(len(self.log) + len(ITEMS)):
            self.read_item()
            self.read_result()
        while self.in_flight:
            self.confirm()


STEPS = ["read_item"] * 2 + ["read_result"] * 8 + ["confirm"] * 2 + ["commit"] * 2 + ["crash"]


@settings(max_examples=100)
@given(results_logs(), st.lists(st.sampled_from(STEPS), min_size=40, max_size=150))
def test_any_interleaving_and_any_crash_yields_every_signal_and_only_equal_copies(log, steps):
    reader = Reader(log)
    for step in steps:
        getattr(reader, step)()
    reader.finish()
    answers = right_answers(log)
    assert {closed.offset for closed in reader.published} == set(answers)
    assert all(closed.results == answers[closed.offset] for closed in reader.published)
    assert reader.join.checkpoint() == (len(ITEMS), len(log))
    assert reader.join.open_count == 0


def test_an_open_item_holds_both_offsets_back():
    join = Join(Checkpoint(0, 0))
    log = [*(result(0, agent) for agent in AGENTS), result(2, "a"), result(1, "a")]
    for offset in range(3):
        join.read_item(offset, ITEMS[offset])
    for offset, record in enumerate(log):
        join.read_result(offset, record)
    assert join.checkpoint() == (0, 0)
    join.confirm(0)
    assert join.checkpoint() == (1, 3)


def test_a_deadline_names_the_missing_and_later_results_are_counted():
    join = Join(Checkpoint(0, 0))
    join.read_item(0, ITEMS[0])
    log = [result(0, "b"), result(0, "b"), result(0, "stranger"), deadline(0), result(0, "a")]
    closed = [join.read_result(offset, record) for offset, record in enumerate(log)]
    assert [each.missing for each in closed if each] == [("a", "c")]
    assert join.unused == {"repeat": 1, "unexpected_agent": 1, "late": 1}


def test_a_skipped_record_is_refused():
    join = Join(Checkpoint(3, 7))
    with pytest.raises(GapError):
        join.read_item(4, ITEMS[4])
    with pytest.raises(GapError):
        join.read_result(8, deadline(3))
