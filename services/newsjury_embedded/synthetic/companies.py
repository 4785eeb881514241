"""Companies that do not exist: their names, businesses, links and characters."""

import datetime as dt
import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from newsjury.errors import UserError
from newsjury.events.facts.base import Fact
from newsjury.events.facts.reference import Company, PeerLink, SupplyLink

SOURCE = "synthetic"
PEER_GROUP_SIZE = 3
"""Companies come in groups of this many competitors: the fewest that allow a peer valuation."""


class Character(NamedTuple):
    """Each figure runs from -1 to +1."""

    trend: float = 0.0
    """The price trend. At 0 the price is a random walk that no other data predicts."""
    quality: float = 0.0
    """Growth, margins and debt."""
    flows: float = 0.0
    """How hard brokers, foreigners and insiders buy."""
    halted: bool = False
    """Whether trading has been halted since the last session opened."""


class Business(NamedTuple):
    noun: str
    industry: str
    sector: str
    product: str
    suffix: str = ""
    """Broker and foreign flows exist only in Jakarta, so two businesses are listed there."""
    supplies_previous: bool = False


BANKS = Business("Bank", "Diversified Banks", "Financials", "mobile banking app", ".JK")
_IT = "Information Technology"
BUSINESSES = (
    Business("Semiconductors", "Semiconductors", _IT, "AI chip"),
    Business("Optics", "Semiconductor Materials & Equipment", _IT, "etching tool", "", True),
    BANKS,
    Business("Foods", "Packaged Foods & Meats", "Consumer Staples", "noodle brand", ".JK"),
    Business("Motors", "Automobile Manufacturers", "Consumer Discretionary", "electric van"),
    Business("Gears", "Automotive Parts & Equipment", "Consumer Discretionary", "axle", "", True),
    Business("Pharma", "Pharmaceuticals", "Health Care", "migraine drug"),
    Business("Petroleum", "Integrated Oil & Gas", "Energy", "jet fuel blend"),
)

FIRST_CHARACTERS = (
    Character(trend=0.9, quality=0.9, flows=0.8),
    Character(trend=0.1, quality=0.3),
    Character(trend=-0.8, quality=-0.8, flows=-0.7),
    Character(trend=0.6, quality=0.7, flows=0.5),
    Character(trend=0.9, quality=-1.0, flows=0.2),
    Character(trend=-0.3, quality=0.1, halted=True),
    Character(trend=0.7, quality=0.8, flows=0.9),
    Character(trend=-0.1, quality=0.9, flows=-0.9),
    Character(trend=-0.6, quality=-0.4, flows=-0.8),
    Character(trend=0.4, quality=0.5, flows=0.7),
    Character(quality=-0.1, flows=0.1),
    Character(trend=-0.5, quality=-0.7, flows=0.8),
)
"""The first companies of a market: winners, losers, conflicts and a halt."""

# Their counts share no factor, so counting through all three at once repeats no name.
# fmt: off
_STEMS = (
    "Fable", "Mock", "Ersatz", "Dummy", "Figment", "Pseudo", "Myth", "Sham", "Placebo", "Phantom",
    "Bogus", "Decoy", "Unreal", "Mirage", "Pretend", "Notion", "Feign", "Dream", "Story",
)
_ENDINGS = (
    "wick", "well", "ton", "more", "dale", "ford", "gate", "brook", "haven", "field", "crest",
    "stone", "port", "ridge", "vale", "shire", "bury", "land", "holm", "mere", "worth", "cliff",
    "thorpe", "grove", "by", "nook", "peak",
)
# fmt: on
_INFIXES = ("", "a", "e", "i", "o", "u", "y", "s", "l", "n")
MAX_COMPANIES = len(_STEMS) * len(_ENDINGS) * len(_INFIXES)


class InventedCompany(NamedTuple):
    ticker: str
    name: str
    business: Business
    character: Character

    @property
    def in_jakarta(self) -> bool:
        return self.business.suffix == ".JK"

    def stamp(self, known_at: dt.datetime) -> dict[str, Any]:
        """The fields that every dated fact about the company has."""
        return {"subject": self.ticker, "source": SOURCE, "known_at": known_at}


def invent(characters: Sequence[Character]) -> tuple[InventedCompany, ...]:
    if not 0 < len(characters) <= MAX_COMPANIES:
        raise UserError(f"a generated market has from 1 to {MAX_COMPANIES:,} companies")
    return tuple(_company(number, each) for number, each in enumerate(characters))


def draw_characters(count: int, rng: random.Random) -> list[Character]:
    def trait() -> float:
        return round(rng.triangular(-1, 1), 2)

    drawn = [Character(trait(), trait(), trait()) for _ in range(count - len(FIRST_CHARACTERS))]
    return [*FIRST_CHARACTERS, *drawn][: max(count, 0)]


def reference_facts(companies: Sequence[InventedCompany]) -> Iterator[Fact]:
    for number, company in enumerate(companies):
        ticker, business = company.ticker, company.business
        yield Company(
            subject=ticker,
            source=SOURCE,
            name=company.name,
            aliases=(company.name.split()[0],),
            sector=business.sector,
            industry=business.industry,
        )
        first = number - number % PEER_GROUP_SIZE
        for peer in companies[first:number]:
            yield PeerLink(subject=ticker, source=SOURCE, peer=peer.ticker)
        if business.supplies_previous:
            customers = companies[first - PEER_GROUP_SIZE : first]
            for customer in dict.fromkeys((customers[0], customers[number - first])):
                yield SupplyLink(subject=ticker, source=SOURCE, customer=customer.ticker)


def _company(number: int, character: Character) -> InventedCompany:
    stem, ending = _STEMS[number % len(_STEMS)], _ENDINGS[number % len(_ENDINGS)]
    infix = _INFIXES[number // (len(_STEMS) * len(_ENDINGS))]
    business = BUSINESSES[number // PEER_GROUP_SIZE % len(BUSINESSES)]
    ticker = f"Z{stem[:2]}{infix}{ending[:2]}".upper() + business.suffix
    return InventedCompany(ticker, f"{stem}{infix}{ending} {business.noun}", business, character)
