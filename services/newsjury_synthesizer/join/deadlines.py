"""When to stop waiting for an agent.

Nothing here decides a signal. It proposes deadline records, and only reading one back from
the log closes an item, so these rules are free to depend on the clock. Times are in seconds.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from cachetools import FIFOCache

from newsjury.events.item import Item
from newsjury.events.result import AgentResult, Deadline
from newsjury.events.roster import AgentSpec
from newsjury_synthesizer.join.liveness import Liveness
from newsjury_synthesizer.join.partition import Closed, Join

GIVE_UP_AFTER = 3
"""Timeouts in a row after which an agent is no longer waited for."""
MAX_EXTRA_SECONDS = 60.0
"""The longest wait past the deadline and the session timeout, as for an agent with a backlog."""
GROUP_POLL_SECONDS = 0.25
"""After how long a silence, and how often, the broker is asked about an agent's group."""
RECENT_ITEMS = 4_096


@dataclass(slots=True)
class _Clock:
    read_at: float
    deadlines: dict[str, float]
    started_at: float | None = None
    """When this item or a later one was first seen answered."""
    proposed: bool = False


class DeadlineTimer:
    """The timer of one partition."""

    def __init__(self, liveness: Liveness) -> None:
        self._liveness = liveness
        self._clocks: dict[int, _Clock] = {}
        self._recent: FIFOCache[int, _Clock] = FIFOCache(RECENT_ITEMS)
        self._newest_item = -1
        self._reached: dict[str, int] = {}
        """The highest item offset that each agent has answered."""
        self._timeouts: Counter[str] = Counter()

    def saw_item(self, offset: int, item: Item, now: float) -> None:
        deadlines = {spec.agent_id: spec.deadline_ms / 1000 for spec in item.expected}
        self._clocks[offset] = self._recent[offset] = _Clock(now, deadlines)
        self._newest_item = offset

    def saw_result(self, result: AgentResult, now: float) -> None:
        agent, offset = result.agent_id, result.item_offset or 0
        self._liveness.saw_result(agent, now)
        self._reached[agent] = max(offset, self._reached.get(agent, -1))
        if self._timeouts[agent] and self._is_current(agent, offset, now):
            del self._timeouts[agent]

    def saw_closed(self, closed: Closed) -> None:
        del self._clocks[closed.offset]
        self._timeouts.update(closed.missing)
        for result in closed.results:
            self._timeouts.pop(result.agent_id, None)

    @property
    def has_given_up(self) -> bool:
        """Whether any agent is no longer waited for."""
        return any(count >= GIVE_UP_AFTER for count in self._timeouts.values())

    def groups_to_poll(self, join: Join, now: float) -> set[str]:
        """The agents whose consumer groups decide how long the open items wait."""
        agents: set[str] = set()
        for offset, item, missing in self._started(join):
            read_at = self._clocks[offset].read_at
            for agent in (spec.agent_id for spec in missing):
                if self._liveness.is_gone(agent):
                    agents.update(spec.agent_id for spec in item.expected)
                elif now - self._silent_since(agent, offset, read_at) >= GROUP_POLL_SECONDS:
                    agents.add(agent)
        return agents

    def overdue(self, join: Join, now: float) -> list[Deadline]:
        """The deadline records to append now. Each is proposed once."""
        due = []
        for offset, item, missing in self._started(join):
            clock = self._clocks[offset]
            if clock.started_at is None or self._liveness.are_all_gone(item.expected, now):
                clock.started_at = now
            start = clock.started_at
            if not clock.proposed and all(self._is_late(s, offset, start, now) for s in missing):
                clock.proposed = True
                due.append(Deadline(item_id=item.id, item_offset=offset))
        return due

    def _started(self, join: Join) -> Iterator[tuple[int, Item, list[AgentSpec]]]:
        """The open items that some agent has reached. A signal on the others would be empty."""
        answered = max(self._reached.values(), default=-1)
        return takewhile(lambda waiting: waiting[0] <= answered, join.waiting())

    def _is_late(self, spec: AgentSpec, offset: int, start: float, now: float) -> bool:
        agent, deadline = spec.agent_id, spec.deadline_ms / 1000
        return (
            self._timeouts[agent] >= GIVE_UP_AFTER
            or now - start >= deadline + self._liveness.session_timeout + MAX_EXTRA_SECONDS
            or self._liveness.has_missed(
                agent, deadline, self._silent_since(agent, offset, start), now
            )
        )

    def _silent_since(self, agent: str, offset: int, start: float) -> float:
        """An agent that has not reached the item is not silent while it answers others."""
        is_behind = self._reached.get(agent, -1) < offset
        return max(start, self._liveness.last_heard.get(agent, start)) if is_behind else start

    def _is_current(self, agent: str, offset: int, now: float) -> bool:
        """Whether the answer shows that the agent has caught up, even if it came too late."""
        if offset >= self._newest_item:
            return True
        clock = self._recent.get(offset)
        return clock is not None and now - clock.read_at <= clock.deadlines.get(agent, 0)
