"""Who trades: brokers and foreigners in Jakarta, and insiders everywhere."""

import random
from collections.abc import Iterator

from newsjury.events.facts.base import Fact
from newsjury.events.facts.flows import Broker, BrokerFlow, BrokerOrigin, ForeignFlow, InsiderTrade
from newsjury.market.calendars import currency
from newsjury_embedded.synthetic.companies import SOURCE, InventedCompany
from newsjury_embedded.synthetic.prices import Ohlcv

BROKERS: dict[str, tuple[str, BrokerOrigin, str, float]] = {
    "Z1": ("Imaginary Securities", "domestic", "institutional", 0.12),
    "Z2": ("Makebelieve Capital", "domestic", "institutional", 0.08),
    "Z3": ("Nowhere Global Markets", "foreign", "institutional", 0.10),
    "Z4": ("Sample Online Trading", "domestic", "retail", -0.08),
    "Z5": ("Specimen Direct", "domestic", "retail", -0.06),
    "Z6": ("Placeholder Partners", "foreign", "mixed", 0.0),
}
"""By broker code: name, origin, cohort, and its net buying as a share of turnover at flows 1."""
INSIDERS = ("Chief executive", "Finance chief", "Chair", "Director")
INSIDER_EVERY = 12
"""Sessions between two insider trades."""


def broker_registry() -> Iterator[Broker]:
    for code, (name, origin, cohort, _) in BROKERS.items():
        yield Broker(subject=code, source=SOURCE, name=name, origin=origin, cohort=cohort)


def flow_facts(
    company: InventedCompany, prices: Ohlcv, recent: int, rng: random.Random
) -> Iterator[Fact]:
    for at in range(len(prices.sessions))[-recent:]:
        if not prices.volume[at]:
            continue
        if company.in_jakarta:
            yield from _day_in_jakarta(company, prices, at, rng)
        if at % INSIDER_EVERY == 0:
            yield _insider_trade(company, prices, at, rng)


def _day_in_jakarta(
    company: InventedCompany, prices: Ohlcv, at: int, rng: random.Random
) -> Iterator[Fact]:
    date, known_at = prices.sessions[at]
    volume, close = float(prices.volume[at]), float(prices.close[at])
    turnover, flows = volume * close, company.character.flows
    yield ForeignFlow(
        **company.stamp(known_at),
        date=date,
        net_shares=round(volume * rng.gauss(0.10 * flows, 0.04), -2),
        volume=volume,
        close=close,
    )
    for code, (*_, net_buying) in BROKERS.items():
        net = round(turnover * rng.gauss(net_buying * flows, 0.02))
        matched = round(turnover * rng.uniform(0.02, 0.05))
        yield BrokerFlow(
            **company.stamp(known_at),
            broker=code,
            start=date,
            end=date,
            net_idr=net,
            buy_idr=matched + max(net, 0),
            sell_idr=matched + max(-net, 0),
        )


def _insider_trade(company: InventedCompany, prices: Ohlcv, at: int, rng: random.Random) -> Fact:
    """Insiders sell in ordinary times, as real ones do."""
    date, known_at = prices.sessions[at]
    role = INSIDERS[at // INSIDER_EVERY % len(INSIDERS)]
    return InsiderTrade(
        **company.stamp(known_at),
        date=date,
        insider=f"{role} of {company.name}",
        role=role,
        code="P" if rng.random() < 0.1 + company.character.flows else "S",
        shares=round(float(prices.volume[at]) * rng.uniform(0.001, 0.004), -2),
        price=float(prices.close[at]),
        currency=currency(company.ticker),
    )
