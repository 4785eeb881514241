"""Who the companies are and how they are connected."""

from typing import Any

from newsjury.events.base import Time
from newsjury.events.facts.base import ALWAYS_KNOWN, Fact


class Company(Fact):
    """What one source says about a listed company. The directory merges the sources."""

    kind = "company"

    known_at: Time = ALWAYS_KNOWN
    name: str | None = None
    aliases: tuple[str, ...] = ()
    sector: str | None = None
    industry: str | None = None
    exchange: str | None = None
    cik: int | None = None


class SupplyLink(Fact):
    """The subject supplies `customer`."""

    kind = "supply_link"

    known_at: Time = ALWAYS_KNOWN
    customer: str
    relation: str = ""

    def identity(self) -> tuple[Any, ...]:
        return (self.customer, self.relation)
