"""What is known about one company when its card is decided."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from newsjury.events.assessment import Assessment, CalendarEntry, PriceLevels, Valuation
from newsjury.events.item import TradingState
from newsjury.governance.findings import Quotable
from newsjury.governance.lanes import Lanes


@dataclass(frozen=True, slots=True)
class FreshNews:
    """A major story that the last bar cannot reflect."""

    impact: float
    direction: float
    novelty: float = 1.0
    earlier_headline: str | None = None
    """None when the story is the item being decided."""


@dataclass(frozen=True)
class Evidence:
    ticker: str
    lanes: Lanes
    trading_state: TradingState
    assessments: Mapping[str, Assessment] = field(default_factory=dict)
    """By agent, in the order of the seats."""
    findings: Sequence[Quotable] = ()
    """Strongest first."""
    fresh_news: tuple[FreshNews, ...] = ()
    lost_agents: tuple[str, ...] = ()

    @cached_property
    def chart(self) -> Assessment | None:
        """The assessment whose prices the card rests on."""
        candidates = (self.assessments.get("technical"), *self.assessments.values())
        return next((each for each in candidates if each and each.prices), None)

    @property
    def prices(self) -> PriceLevels | None:
        return self.chart.prices if self.chart else None

    @property
    def has_stale_prices(self) -> bool:
        return bool(self.chart and any(each.stale for each in self.chart.citations))

    @property
    def awaits_bad_news(self) -> bool:
        """Whether the prices have yet to reflect some."""
        return any(story.direction < 0 for story in self.fresh_news)

    @cached_property
    def valuation(self) -> Valuation | None:
        return next((each.valuation for each in self.assessments.values() if each.valuation), None)

    @cached_property
    def fair_value(self) -> float | None:
        fair_value = self.valuation.fair_value if self.valuation else None
        return fair_value if fair_value and fair_value > 0 else None

    @cached_property
    def calendar(self) -> list[CalendarEntry]:
        """What lies ahead, soonest first."""
        entries = (entry for each in self.assessments.values() for entry in each.calendar)
        ahead = (entry for entry in entries if entry.days_to_go >= 0)
        return sorted(ahead, key=lambda entry: entry.days_to_go)

    def score(self, agent_id: str) -> float | None:
        assessment = self.assessments.get(agent_id)
        return assessment.score if assessment else None

    def figure(self, agent_id: str, name: str) -> float | None:
        """One of an agent's values, if it is there and is a number of a sane size."""
        assessment = self.assessments.get(agent_id)
        value = assessment.value(name) if assessment else None
        if isinstance(value, bool) or not isinstance(value, int | float):
            return None
        return value if abs(value) < 1e18 else None
