"""When a deadline record is proposed. Times are seconds on a clock that the test turns."""

from newsjury.events.result import AgentResult
from newsjury.events.roster import AgentSpec
from newsjury_synthesizer.join.deadlines import BACKLOG_CAP_SECONDS, GIVE_UP_AFTER, DeadlineTimer
from newsjury_synthesizer.join.partition import Checkpoint, Join
from tests.support.items import make_item

SEATS = tuple(
    AgentSpec(agent_id=agent, role="news", deadline_ms=2_000) for agent in ("quick", "slow")
)


class Court:
    def __init__(self):
        self.join, self.patience, self.now = Join(Checkpoint(0, 0)), DeadlineTimer({}), 0.0

    def item(self, *answered_by):
        offset = self.join.next_item
        item = make_item(id=str(offset), expected=SEATS)
        self.patience.saw_item(offset, item, self.now)
        self.join.read_item(offset, item)
        for agent in answered_by:
            self.answer(agent, offset)
        return offset

    def answer(self, agent, offset):
        result = AgentResult(agent_id=agent, item_id=str(offset), item_offset=offset)
        self.patience.saw_result(result, self.now)
        self.read(result)

    def read(self, record):
        if closed := self.join.read_result(self.join.next_result, record):
            self.patience.saw_closed(closed)

    def wait(self, seconds):
        """The offsets that time out meanwhile."""
        due = self.patience.overdue(self.join, self.now)
        self.now += seconds
        due += self.patience.overdue(self.join, self.now)
        for record in due:
            self.read(record)
        return [record.item_offset for record in due]

    def lose_the_slow_agent(self):
        for _ in range(GIVE_UP_AFTER):
            offset = self.item("quick")
            assert self.wait(1.9) == []
            assert self.wait(0.2) == [offset]


def test_a_dead_agent_delays_only_the_first_few_signals():
    court = Court()
    court.lose_the_slow_agent()
    offset = court.item("quick")
    assert court.wait(0) == [offset]


def test_an_agent_is_waited_for_again_once_it_answers_a_current_item():
    court = Court()
    court.lose_the_slow_agent()
    court.answer("slow", 0)
    offset = court.item("quick")
    assert court.wait(0) == [offset]
    court.answer("slow", offset)
    court.item("quick")
    assert court.wait(1.9) == []


def test_an_agent_that_works_through_a_backlog_is_waited_for_up_to_a_cap():
    court = Court()
    offsets = [court.item("quick") for _ in range(100)]
    timed_out = []
    for offset in offsets[: int(BACKLOG_CAP_SECONDS)]:
        assert timed_out == []
        court.answer("slow", offset)
        timed_out = court.wait(1)
    assert timed_out == offsets[int(BACKLOG_CAP_SECONDS) :]


def test_an_item_that_nobody_answered_waits_until_a_later_one_is_answered():
    court = Court()
    unanswered = court.item()
    assert court.wait(1_000) == []
    court.item("quick", "slow")
    assert court.wait(2) == [unanswered]


def test_a_deadline_is_proposed_once_even_while_it_is_on_its_way():
    court = Court()
    court.item("quick")
    proposals = [court.patience.overdue(court.join, now) for now in (0, 3, 4)]
    assert list(map(len, proposals)) == [0, 1, 0]
