"""The built-in agents, one row each, and what an item records of the agents that it expects."""

from typing import Literal, NamedTuple

from pydantic import Field

from newsjury.events.base import Lane, Model


class AgentSpec(Model):
    """An agent that an item expects an answer from."""

    agent_id: str
    role: Literal["news", "snapshot"]
    lane: Lane | None = None
    weight: float = Field(default=1.0, gt=0)
    """Its weight within its lane."""
    deadline_ms: int = Field(default=5_000, gt=0)


class BuiltIn(NamedTuple):
    """A built-in agent. Its code is the module or package `newsjury_agents.ROLE.ID`."""

    role: Literal["news", "snapshot"]
    lane: Lane | None = None
    weight: float = 1
    """Its weight within its lane."""
    facts: tuple[str, ...] = ()
    """The kinds of data that it needs, as `market.coverage` names them."""
    vote: tuple[float, float, float] | None = None
    """Its weight in the verdict under the conservative, moderate and aggressive profiles."""
    can_object: bool = False
    """No buy is advised while it has failed or timed out, since it might have objected."""
    uses_reader: bool = False
    """Its `analyze` reads text with the reader's model, and takes `model_path`."""
    web_search: bool = False
    """It cross-checks major stories on the web."""
    llm_task: str = ""
    """Its prompt, if it may ask a language model. A change makes recorded exchanges miss."""


# fmt: off
BUILT_IN = {
    "signalscope": BuiltIn("news", "sentiment", 3, can_object=True, web_search=True, llm_task=(
        "Say what happened, to whom, and with which figures: a beat or a miss, guidance, a price "
        "target, the size of a deal. Every story is in your field.")),
    "macromind": BuiltIn("news", "macro", llm_task=(
        "Your field is rate decisions, inflation and jobs figures, currency shocks and "
        "geopolitics. Say which sectors they help or hurt.")),
    "sectorscan": BuiltIn("news", "sentiment", 2, llm_task=(
        "Your field is who else gains or suffers: the suppliers, customers and peers of the "
        "company in the news. The effect fades with each step along the chain.")),
    "sentimentpulse": BuiltIn("news", "sentiment", facts=("social",), llm_task=(
        "Your field is social chatter: surges of mentions, and moods that the price contradicts. "
        "Judge the chatter described in the facts, not the story itself.")),
    "policyradar": BuiltIn("news", "macro", llm_task=(
        "Your field is export controls, sanctions, tariffs, acts of agencies and courts, and "
        "central banks' statements. Say who is exposed, and whether the measure is proposed or "
        "enacted.")),
    "smart_money": BuiltIn("snapshot", "smart_money", 2, ("insiders", "foreign flow", "brokers"),
        vote=(0.15, 0.22, 0.27)),
    "broker_intel": BuiltIn("snapshot", "smart_money", facts=("brokers",), vote=(0.10, 0.13, 0.15)),
    "news_sentiment": BuiltIn("snapshot", "sentiment", 1, ("archive",), vote=(0.10, 0.12, 0.10),
        uses_reader=True, llm_task=(
        "Judge the tone of the recent coverage of one company from the numbered documents alone. "
        "Newer documents count for more.")),
    "fundamental": BuiltIn("snapshot", "fundamental", facts=("accounts",), vote=(0.40, 0.25, 0.13),
        can_object=True),
    "technical": BuiltIn("snapshot", "technical", facts=("bars",), vote=(0.10, 0.15, 0.25)),
    "volume_flow": BuiltIn("snapshot", "volume_flow", facts=("bars",)),
    "catalyst": BuiltIn("snapshot", facts=("actions",), vote=(0.15, 0.13, 0.10)),
    "risk": BuiltIn("snapshot", facts=("bars",), can_object=True),
}
# fmt: on

ROSTER = tuple(
    AgentSpec(agent_id=name, role=row.role, lane=row.lane, weight=row.weight)
    for name, row in BUILT_IN.items()
)
LLM_AGENTS = frozenset(name for name, row in BUILT_IN.items() if row.llm_task)
