"""What is known about one company when its card is decided."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from newsjury.events.assessment import Assessment, CalendarEntry, PriceLevels, Valuation
from newsjury.events.item import TradingState
from newsjury.governance.lanes import Lanes


@dataclass(frozen=True, slots=True)
class FreshNews:
    """A major story that the last bar cannot reflect."""

    impact: float
    direction: float
    novelty: float = 1.0
    earlier_headline: str | None = None
    """None when the story is the item being decided."""


@dataclass(frozen=True, slots=True)
class Evidence:
    lanes: Lanes
    trading_state: TradingState
    assessments: Mapping[str, Assessment] = field(default_factory=dict)
    """By agent, in the order of the seats."""
    fresh_news: tuple[FreshNews, ...] = ()
    lost_agents: tuple[str, ...] = ()

    @property
    def prices(self) -> PriceLevels | None:
        own = self.assessments.get("technical")
        if own and own.prices:
            return own.prices
        return next((each.prices for each in self.assessments.values() if each.prices), None)

    @property
    def valuation(self) -> Valuation | None:
        return next((each.valuation for each in self.assessments.values() if each.valuation), None)

    @property
    def calendar(self) -> list[CalendarEntry]:
        """What lies ahead, soonest first."""
        entries = (entry for each in self.assessments.values() for entry in each.calendar)
        ahead = (entry for entry in entries if entry.days_to_go >= 0)
        return sorted(ahead, key=lambda entry: entry.days_to_go)

    def figure(self, agent_id: str, name: str) -> float | None:
        """One of an agent's values, if it is there and is a number."""
        assessment = self.assessments.get(agent_id)
        value = assessment.value(name) if assessment else None
        return value if isinstance(value, int | float) and not isinstance(value, bool) else None
