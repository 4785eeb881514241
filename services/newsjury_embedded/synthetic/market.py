"""The whole invented market, as the facts that `snapshots` would hold."""

import datetime as dt
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from newsjury.events.facts.base import Fact
from newsjury.market.exchanges.table import exchange_of
from newsjury_embedded.synthetic.accounts import account_facts
from newsjury_embedded.synthetic.backdrop import macro_values, social_posts
from newsjury_embedded.synthetic.companies import (
    Character,
    InventedCompany,
    cast_of,
    invent,
    reference_facts,
)
from newsjury_embedded.synthetic.flows import broker_registry, flow_facts
from newsjury_embedded.synthetic.prices import (
    bars,
    company_tape,
    index_tape,
    last_sessions,
    trading_facts,
)


@dataclass(frozen=True)
class Market:
    companies: tuple[InventedCompany, ...]
    end: dt.datetime
    seed: int
    sessions: int
    recent: int

    @property
    def tickers(self) -> list[str]:
        return [company.ticker for company in self.companies]

    def facts(self) -> Iterator[Fact]:
        """All that is known at `end`, made as it is read. Every call gives the same."""
        return (fact for fact in self._facts() if fact.known_at <= self.end)

    def dice(self, purpose: str) -> random.Random:
        """Its own stream of chance for each purpose, so that one part never shifts another."""
        return random.Random(f"{self.seed} {purpose}")

    def _facts(self) -> Iterator[Fact]:
        yield from reference_facts(self.companies)
        yield from broker_registry()
        # An index is recognised by its ticker, so these alone bear real names.
        indexes = {
            name: index_tape(last_sessions(name, self.end, self.sessions), self.dice(name))
            for name in dict.fromkeys(map(_index_of, self.companies))
        }
        for name, index in indexes.items():
            yield from bars(name, index)
        yield from macro_values(indexes[_index_of(self.companies[0])].sessions, self.dice("macro"))
        for company in self.companies:
            dice = self.dice(company.ticker)
            tape = company_tape(company, indexes[_index_of(company)], dice)
            yield from trading_facts(company, tape, dice)
            yield from account_facts(company, tape, dice)
            yield from flow_facts(company, tape, self.recent, dice)
            yield from social_posts(company, self.end, self.recent, dice)


def generate_market(
    end: dt.datetime,
    companies: int | Sequence[Character] = 12,
    *,
    seed: int = 0,
    sessions: int = 300,
    recent: int = 70,
) -> Market:
    """`companies` is a count, or each company's character.

    There are `sessions` bars up to `end`. Flows cover the last `recent` sessions, and social
    posts as many days.
    """
    if isinstance(companies, int):
        companies = cast_of(companies, random.Random(seed))
    return Market(invent(companies), end, seed, sessions, recent)


def _index_of(company: InventedCompany) -> str:
    return exchange_of(company.ticker).benchmarks[0]
