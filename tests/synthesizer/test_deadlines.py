"""When a deadline record is proposed. Times are seconds on a clock that the test turns."""

import pytest

from newsjury.events.result import AgentResult
from newsjury.events.roster import AgentSpec
from newsjury_synthesizer.join.deadlines import (
    GIVE_UP_AFTER,
    GROUP_POLL_SECONDS,
    MAX_EXTRA_SECONDS,
    DeadlineTimer,
)
from newsjury_synthesizer.join.liveness import GRACE_SECONDS, Liveness
from newsjury_synthesizer.join.partition import Checkpoint, Join
from tests.support.items import make_item

DEADLINE, SESSION = 5, 8
"""The default settings."""
CAP = DEADLINE + SESSION + MAX_EXTRA_SECONDS
REBALANCING = None


class Pipeline:
    """One partition, with the agents `quick` and `slow`. `members` plays the broker."""

    def __init__(self, *, replicas=1, busy=True, external=(), deadline=DEADLINE):
        """While `busy`, `quick` keeps answering items of another partition."""
        self.liveness = Liveness(SESSION, external)
        self.join, self.timer = Join(Checkpoint(0, 0)), DeadlineTimer(self.liveness)
        self.members = {"quick": replicas, "slow": replicas}
        self.busy_agents = ["quick"] if busy else []
        self.polled, self.now = set(), 0.0
        self.expected = [
            AgentSpec(agent_id=agent, role="news", deadline_ms=deadline * 1000)
            for agent in self.members
        ]

    def item(self, *answered_by):
        offset = self.join.next_item
        item = make_item(id=str(offset), expected=self.expected)
        self.timer.saw_item(offset, item, self.now)
        self.join.read_item(offset, item)
        for agent in answered_by:
            self.answer(agent, offset)
        return offset

    def answer(self, agent, offset):
        result = AgentResult(agent_id=agent, item_id=str(offset), item_offset=offset)
        self.timer.saw_result(result, self.now)
        self.read(result)

    def read(self, record):
        if closed := self.join.read_result(self.join.next_result, record):
            self.timer.saw_closed(closed)

    def wait(self, seconds, *, read_back=True, **members):
        """The offsets that time out meanwhile, with the groups as given from now on."""
        self.members |= members
        due, end = self.timer.overdue(self.join, self.now), self.now + seconds
        while self.now < end:
            self.now += GROUP_POLL_SECONDS
            for agent in self.busy_agents:
                self.liveness.saw_result(agent, self.now)
            agents = self.timer.groups_to_poll(self.join, self.now)
            self.polled |= agents
            self.liveness.saw_groups({agent: self.members[agent] for agent in agents}, self.now)
            due += self.timer.overdue(self.join, self.now)
        for record in due if read_back else ():
            self.read(record)
        return [record.item_offset for record in due]

    def lose_the_slow_agent(self):
        for _ in range(GIVE_UP_AFTER):
            offset = self.item("quick")
            assert self.wait(DEADLINE - 0.25) == []
            assert self.wait(0.5) == [offset]


def test_a_dead_agent_delays_only_the_first_few_signals():
    pipeline = Pipeline()
    pipeline.lose_the_slow_agent()
    offset = pipeline.item("quick")
    assert pipeline.wait(0) == [offset]


def test_an_agent_that_left_its_group_is_waited_for_until_the_deadline():
    pipeline = Pipeline()
    pipeline.members["slow"] = 0
    pipeline.lose_the_slow_agent()


def test_an_agent_is_waited_for_again_once_it_answers_a_current_item():
    pipeline = Pipeline()
    pipeline.lose_the_slow_agent()
    pipeline.answer("slow", 0)
    offset = pipeline.item("quick")
    assert pipeline.wait(0) == [offset]
    pipeline.answer("slow", offset)
    pipeline.item("quick")
    assert pipeline.wait(DEADLINE - 0.25) == []


def test_an_agent_with_a_backlog_is_waited_for_up_to_a_cap():
    pipeline = Pipeline()
    offset = pipeline.item("quick")
    pipeline.busy_agents.append("slow")
    assert pipeline.wait(CAP - 0.25) == []
    assert pipeline.polled == set()
    assert pipeline.wait(0.25) == [offset]


def test_an_item_that_nobody_answered_waits_until_a_later_one_is_answered():
    pipeline = Pipeline()
    unanswered = pipeline.item()
    assert pipeline.wait(1_000) == []
    pipeline.item("quick", "slow")
    assert pipeline.wait(DEADLINE + 0.25) == [unanswered]


def test_a_deadline_is_proposed_once_even_while_it_is_on_its_way():
    pipeline = Pipeline()
    offset = pipeline.item("quick")
    assert pipeline.wait(2 * DEADLINE, read_back=False) == [offset]


@pytest.mark.parametrize("busy", [True, False])
@pytest.mark.parametrize("dies_after", [0, DEADLINE - 0.25])
def test_the_survivor_of_two_replicas_gets_a_whole_deadline(busy, dies_after):
    pipeline = Pipeline(replicas=2, busy=busy)
    offset = pipeline.item("quick")
    assert pipeline.wait(dies_after + SESSION) == []
    assert pipeline.wait(1, slow=REBALANCING) == []
    assert pipeline.wait(DEADLINE, slow=1) == []
    assert pipeline.wait(SESSION + 0.25) == [offset]


def test_a_replica_that_dies_while_it_waits_on_a_language_model_is_taken_over():
    pipeline = Pipeline(replicas=2, deadline=35)
    pipeline.item("quick")
    pipeline.item("quick", "slow")
    assert pipeline.wait(29 + SESSION) == []
    assert pipeline.wait(35, slow=1) == []


def test_an_agent_whose_replicas_all_died_is_given_up_on_when_its_group_is_empty():
    pipeline = Pipeline(replicas=2)
    offset = pipeline.item("quick")
    assert pipeline.wait(SESSION) == []
    assert pipeline.wait(0.25, slow=0) == [offset]


def test_live_replicas_that_do_not_answer_are_waited_for_one_session_longer():
    pipeline = Pipeline(replicas=2)
    offset = pipeline.item("quick")
    assert pipeline.wait(DEADLINE + SESSION) == []
    assert pipeline.wait(0.25) == [offset]


def test_a_restarted_agent_is_waited_for_while_the_broker_still_lists_its_old_process():
    pipeline = Pipeline()
    pipeline.item("quick")
    assert pipeline.wait(3) == []
    assert pipeline.wait(SESSION - 3, slow=REBALANCING) == []
    assert pipeline.wait(DEADLINE, slow=1) == []


def test_a_group_that_never_settles_is_waited_for_up_to_the_cap():
    pipeline = Pipeline()
    offset = pipeline.item("quick")
    assert pipeline.wait(CAP - 0.25, slow=REBALANCING) == []
    assert pipeline.wait(0.25) == [offset]


@pytest.mark.parametrize("in_groups_for", [0, SESSION], ids=["stopped", "killed"])
def test_a_half_answered_item_waits_for_the_only_process_however_long_it_is_away(in_groups_for):
    pipeline = Pipeline(busy=False)
    pipeline.item("quick")
    assert pipeline.wait(in_groups_for) == []
    assert pipeline.wait(1, slow=0) == []
    assert pipeline.wait(1_000, quick=0) == []
    pipeline.busy_agents.append("quick")
    assert pipeline.wait(DEADLINE - 0.25, quick=1) == []
    assert pipeline.wait(DEADLINE, slow=1) == []


def test_a_half_answered_item_outlasts_a_pause_of_the_only_process():
    pipeline = Pipeline(busy=False)
    pipeline.item("quick")
    assert pipeline.wait(SESSION) == []
    pipeline.busy_agents.append("quick")
    assert pipeline.wait(1) == []


def test_without_traffic_a_dead_agent_is_given_up_on_soon_after_its_session_ends():
    pipeline = Pipeline(busy=False)
    offset = pipeline.item("quick")
    assert pipeline.wait(SESSION) == []
    assert pipeline.wait(GRACE_SECONDS + 0.25, slow=0) == [offset]


def test_a_lone_external_agent_gets_its_deadline_even_without_traffic():
    pipeline = Pipeline(busy=False, external=["slow"])
    offset = pipeline.item("quick")
    assert pipeline.wait(DEADLINE + 0.25) == [offset]
