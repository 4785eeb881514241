"""The agents, and the lane that each one's assessments count in."""

from typing import Literal

from pydantic import Field

from newsjury.events.base import Lane, Model


class AgentSpec(Model):
    """An agent that an item expects an answer from."""

    agent_id: str
    role: Literal["news", "snapshot"]
    lane: Lane | None = None
    weight: float = Field(default=1.0, gt=0)
    """Within its lane."""
    deadline_ms: int = Field(default=5_000, gt=0)


ROSTER: tuple[AgentSpec, ...] = (
    AgentSpec(agent_id="signalscope", role="news", lane="sentiment", weight=3),
    AgentSpec(agent_id="macromind", role="news", lane="macro"),
    AgentSpec(agent_id="sectorscan", role="news", lane="sentiment", weight=2),
    AgentSpec(agent_id="sentimentpulse", role="news", lane="sentiment"),
    AgentSpec(agent_id="policyradar", role="news", lane="macro"),
    AgentSpec(agent_id="smart_money", role="snapshot", lane="smart_money", weight=2),
    AgentSpec(agent_id="broker_intel", role="snapshot", lane="smart_money"),
    AgentSpec(agent_id="news_sentiment", role="snapshot", lane="sentiment"),
    AgentSpec(agent_id="fundamental", role="snapshot", lane="fundamental"),
    AgentSpec(agent_id="technical", role="snapshot", lane="technical"),
    AgentSpec(agent_id="volume_flow", role="snapshot", lane="volume_flow"),
    AgentSpec(agent_id="catalyst", role="snapshot"),
    AgentSpec(agent_id="risk", role="snapshot"),
)
