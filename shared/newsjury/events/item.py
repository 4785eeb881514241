"""Ingest's output: a story with everything stamped on it that a decision depends on."""

from typing import Literal

from pydantic import Field, JsonValue

from newsjury.events.base import Event, Fraction, LinkType, Model, NewsKind, Profile, Score, Time
from newsjury.events.reading import Reading
from newsjury.events.result import LinkedTicker
from newsjury.events.roster import AgentSpec


class TradingState(Model):
    """Whether an order could be filled."""

    halted: bool = False
    circuit_state: Literal["normal", "limit_up", "limit_down"] = "normal"
    floor_price: bool = False
    reason: str | None = None


class CoveredStory(Model):
    """An earlier story, as it bears on one subject."""

    story_id: str
    as_of: Time
    headline: str
    source: str | None = None
    url: str | None = None
    tone: Score
    """The direction in which the story bears on the subject."""
    confidence: Fraction
    impact: Fraction
    """The story's impact on the subject, as the reader estimated it."""
    link_type: LinkType = "direct"


class Subject(Model):
    """A company that gets a card."""

    ticker: str
    name: str
    link_type: LinkType = "direct"
    via: tuple[str, ...] = ()
    """The tickers that lead to this one, from the company in the news; empty when direct."""
    relevance: Fraction = 1.0
    trading_state: TradingState = Field(default_factory=TradingState)
    coverage: tuple[CoveredStory, ...] = ()
    """A digest of the subject's stories in the seven days before this item, oldest first."""
    unpriced_story: CoveredStory | None = None
    """The strongest earlier story since the subject's last known bar closed."""
    last_bar_at: Time | None = None
    """When the subject's last known bar closed."""


class PlanRecord(Model):
    """How the ledger's resolved `BUY` plans came out."""

    resolved: int = 0
    wins: int = 0
    expected_wins: float = 0.0


class Origin(Model):
    """Where a record was read."""

    topic: str
    partition: int
    offset: int
    recorded_at: Time


class Item(Event):
    id: str
    story_id: str
    as_of: Time
    kind: NewsKind = "news"
    headline: str = ""
    body: str = ""
    """The start of the body, as plain text."""
    url: str | None = None
    source: str | None = None
    source_id: str | None = None
    published_at: Time | None = None
    updated_at: Time | None = None
    metadata: dict[str, JsonValue] = Field(default_factory=dict)
    novelty: Fraction = 1.0
    reading: Reading | None = None
    """Null for a review."""
    subjects: tuple[Subject, ...] = ()
    effects: tuple[LinkedTicker, ...] = ()
    """How the story bears on each company that it names or reaches, whether a subject or not."""
    expected: tuple[AgentSpec, ...]
    profile: Profile = "moderate"
    ledger_weights: dict[str, float] = Field(default_factory=dict)
    """Each agent's weight from the ledger. An agent that is not listed weighs 1."""
    plan_record: PlanRecord = Field(default_factory=PlanRecord)
    flags: tuple[str, ...] = ()
    """Passed on to the signal: `undated`, `stale_news`, `copy`, `revision` and others."""
    versions: dict[str, str] = Field(default_factory=dict)
    snapshot_position: int = 0
    """How far ingest had read `snapshots`; agents read at least as far before answering."""
    origin: Origin | None = None
