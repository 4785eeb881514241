"""The whole invented market, as the facts that `snapshots` would hold."""

import datetime as dt
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from newsjury.events.facts.base import Fact
from newsjury.market.exchanges.table import exchange_of
from newsjury_embedded.synthetic.accounts import account_facts
from newsjury_embedded.synthetic.companies import (
    Character,
    InventedCompany,
    draw_characters,
    invent,
    reference_facts,
)
from newsjury_embedded.synthetic.context import macro_values, social_posts
from newsjury_embedded.synthetic.flows import broker_registry, flow_facts
from newsjury_embedded.synthetic.prices import (
    bars,
    company_prices,
    index_prices,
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
        """Lazily generates the facts known at `end`. Every call gives the same ones."""
        return (fact for fact in self._facts() if fact.known_at <= self.end)

    def rng(self, purpose: str) -> random.Random:
        """One random generator for each purpose, so one part's draws never change another's."""
        return random.Random(f"{self.seed} {purpose}")

    def _facts(self) -> Iterator[Fact]:
        yield from reference_facts(self.companies)
        yield from broker_registry()
        # An index is recognised by its ticker, so these alone bear real names.
        indexes = {
            name: index_prices(last_sessions(name, self.end, self.sessions), self.rng(name))
            for name in dict.fromkeys(map(_index_of, self.companies))
        }
        for name, index in indexes.items():
            yield from bars(name, index)
        yield from macro_values(indexes[_index_of(self.companies[0])].sessions, self.rng("macro"))
        for company in self.companies:
            rng = self.rng(company.ticker)
            prices = company_prices(company, indexes[_index_of(company)], rng)
            yield from trading_facts(company, prices, rng)
            yield from account_facts(company, prices, rng)
            yield from flow_facts(company, prices, self.recent, rng)
            yield from social_posts(company, self.end, self.recent, rng)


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
        companies = draw_characters(companies, random.Random(seed))
    return Market(invent(companies), end, seed, sessions, recent)


def _index_of(company: InventedCompany) -> str:
    return exchange_of(company.ticker).benchmarks[0]
