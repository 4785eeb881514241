"""Whether a silent agent may still answer, judged by recent results and by its consumer group.

A dead or frozen consumer stays in its group until the session timeout, which can be longer than
an item's deadline. Only then does another replica take over its partitions.
"""

from collections.abc import Collection, Mapping
from math import inf
from typing import NamedTuple

from newsjury.events.roster import AgentSpec

GRACE_SECONDS = 2.0
"""A longer gap between results may mean that all agents stopped. Also the time within which the
broker drops all the groups of a dead process."""


class _Group(NamedTuple):
    members: int | None
    """None during a rebalance."""
    unchanged_since: float
    seen_at: float


class Liveness:
    """Shared by all partitions, since an agent may be busy with any. Times are in seconds."""

    def __init__(self, session_timeout: float, external_agents: Collection[str] = ()) -> None:
        self.session_timeout = session_timeout
        self.last_heard: dict[str, float] = {}
        self._external_agents = external_agents
        self._groups: dict[str, _Group] = {}
        self._flowing_since = self._last_result_at = -inf

    def saw_result(self, agent: str, now: float) -> None:
        if now - self._last_result_at > GRACE_SECONDS:
            self._flowing_since = now
        self._last_result_at = self.last_heard[agent] = now

    def saw_groups(self, members: Mapping[str, int | None], now: float) -> None:
        """Takes member counts by agent. A group that is left out is forgotten."""
        before, self._groups = self._groups, {}
        for agent, count in members.items():
            old = before.get(agent)
            since = old.unchanged_since if old and old.members == count else now
            self._groups[agent] = _Group(count, since, now)

    def is_gone(self, agent: str) -> bool:
        return agent in self._groups and self._groups[agent].members == 0

    def are_all_gone(self, agents: Collection[AgentSpec], now: float) -> bool:
        is_quiet = now - self._last_result_at > GRACE_SECONDS
        return is_quiet and all(self.is_gone(spec.agent_id) for spec in agents)

    def has_missed(self, agent: str, deadline: float, since: float, now: float) -> bool:
        """Whether `deadline` has passed, counted from `since`, with no replica about to answer."""
        group = self._groups.get(agent)
        if group is None or group.members is None or group.seen_at - since < deadline:
            return False
        # Without a steady flow of other results, a process that hosts all agents may have died.
        others_are_up = agent in self._external_agents or (
            now - self._last_result_at <= GRACE_SECONDS and now - self._flowing_since >= deadline
        )
        if group.members == 0:
            return others_are_up or group.seen_at - group.unchanged_since >= GRACE_SECONDS
        # A member that dies within the deadline is dropped at most a session timeout after it.
        takeover = 0 if group.members == 1 and others_are_up else self.session_timeout
        return group.seen_at - max(since, group.unchanged_since) >= deadline + takeover
