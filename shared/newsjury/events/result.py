"""The records of the `results` topic."""

from typing import Literal

from pydantic import Field

from newsjury.events.assessment import Assessment
from newsjury.events.base import Event, Fraction, LinkType, Model, Score, SignalType, Urgency

Status = Literal["ok", "abstained", "failed", "timed_out"]


class LinkedTicker(Model):
    ticker: str
    impact_score: Fraction
    direction: Score
    link_type: LinkType = "direct"
    via: tuple[str, ...] = ()
    """The path of tickers from the company in the news to this one; empty when direct."""


class AgentResult(Event):
    """One agent's answer to one item. `signal_type` to `tickers_linked` are the news agents'."""

    agent_id: str
    item_id: str
    status: Status = "ok"
    signal_type: SignalType | None = None
    urgency: Urgency | None = None
    impact_score: Fraction | None = None
    confidence_score: Fraction | None = None
    relevance: Fraction | None = None
    tickers_linked: tuple[LinkedTicker, ...] = ()
    summary_en: str = ""
    summary_zh: str = ""
    reasoning: str = ""
    assessments: tuple[Assessment, ...] = ()
    latency_ms: float | None = None
    error: str | None = None
    item_offset: int | None = Field(default=None, ge=0, exclude_if=lambda offset: offset is None)
    """The item's offset in `items`. Set on the `results` topic, absent inside a signal."""


class Deadline(Event):
    """Closes an item's join. Results that follow it on the topic are late."""

    record_type: Literal["deadline"] = "deadline"
    item_id: str
    item_offset: int = Field(ge=0)
