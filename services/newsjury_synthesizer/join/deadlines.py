"""When to stop waiting for an agent.

Nothing here decides a signal. It proposes deadline records, and only reading one back from
the log closes an item, so these rules are free to depend on the clock.
"""

from collections import Counter
from dataclasses import dataclass

from newsjury.events.item import Item
from newsjury.events.result import AgentResult, Deadline
from newsjury.events.roster import AgentSpec
from newsjury_synthesizer.join.partition import Closed, Join

GIVE_UP_AFTER = 3
"""Timeouts in a row after which an agent is no longer waited for."""
BACKLOG_CAP_SECONDS = 60.0
RECENT_ITEMS = 4_096


@dataclass(slots=True)
class _Clock:
    read_at: float
    deadlines: dict[str, float]
    started_at: float | None = None
    """When this item or a later one was first seen answered."""
    proposed: bool = False


class DeadlineTimer:
    """One per partition. `last_heard` is shared, since an agent may be busy with another one."""

    def __init__(self, last_heard: dict[str, float]) -> None:
        self._last_heard = last_heard
        self._clocks: dict[int, _Clock] = {}
        self._recent: dict[int, _Clock] = {}
        self._newest_item = -1
        self._reached: dict[str, int] = {}
        """The highest item offset that each agent has answered."""
        self._timeouts: Counter[str] = Counter()

    def saw_item(self, offset: int, item: Item, now: float) -> None:
        deadlines = {spec.agent_id: spec.deadline_ms / 1000 for spec in item.expected}
        self._clocks[offset] = self._recent[offset] = _Clock(now, deadlines)
        self._newest_item = offset
        if len(self._recent) > RECENT_ITEMS:
            del self._recent[next(iter(self._recent))]

    def saw_result(self, result: AgentResult, now: float) -> None:
        agent, offset = result.agent_id, result.item_offset or 0
        self._last_heard[agent] = now
        self._reached[agent] = max(offset, self._reached.get(agent, -1))
        if self._timeouts[agent] and self._is_current(agent, offset, now):
            del self._timeouts[agent]

    def saw_closed(self, closed: Closed) -> None:
        del self._clocks[closed.offset]
        self._timeouts.update(closed.missing)
        for result in closed.results:
            self._timeouts.pop(result.agent_id, None)

    def given_up(self, agent: str) -> bool:
        return self._timeouts[agent] >= GIVE_UP_AFTER

    @property
    def has_given_up(self) -> bool:
        """On any agent."""
        return any(map(self.given_up, self._timeouts))

    def overdue(self, join: Join, now: float) -> list[Deadline]:
        """The deadline records to append now. Each is proposed once."""
        answered = max(self._reached.values(), default=-1)
        due = []
        for offset, item, missing in join.waiting():
            # If nobody has got this far, the agents are away as a whole. Waiting beats a signal
            # that holds nothing.
            if offset > answered:
                break
            clock = self._clocks[offset]
            if clock.started_at is None:
                clock.started_at = now
            waited = now - clock.started_at
            if not clock.proposed and all(self._is_late(s, offset, waited, now) for s in missing):
                clock.proposed = True
                due.append(Deadline(item_id=item.id, item_offset=offset))
        return due

    def _is_late(self, spec: AgentSpec, offset: int, waited: float, now: float) -> bool:
        agent, deadline = spec.agent_id, spec.deadline_ms / 1000
        if self.given_up(agent):
            return True
        is_behind = self._reached.get(agent, -1) < offset
        is_working = now - self._last_heard.get(agent, -float("inf")) < deadline
        if is_behind and is_working:
            return waited >= max(deadline, BACKLOG_CAP_SECONDS)
        return waited >= deadline

    def _is_current(self, agent: str, offset: int, now: float) -> bool:
        """Whether the answer shows that the agent has caught up, even if it came too late."""
        if offset >= self._newest_item:
            return True
        clock = self._recent.get(offset)
        return clock is not None and now - clock.read_at <= clock.deadlines.get(agent, 0)
