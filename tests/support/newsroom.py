"""Made-up companies, and a desk that takes news about them through intake and the news agents."""

import datetime as dt

from newsjury.events.facts.reference import Company, PeerLink, SupplyLink
from newsjury.events.news import NewsItem
from newsjury.events.roster import ROSTER
from newsjury.governance.decide import decide
from newsjury.market.snapshots.table import SnapshotTable
from newsjury.market.watchlist import replacement
from newsjury.reading.model.classifier import load_model
from newsjury.reading.reader import Text, read_all
from newsjury_agents.registry import load_agent
from newsjury_ingest.intake.admission import Intake
from tests.support.items import AS_OF

_CHIPS = ("Information Technology", "Semiconductors")
COMPANIES = [
    Company(subject=ticker, source="test", name=name, sector=sector, industry=industry)
    for ticker, name, (sector, industry) in (
        ("ZORB", "Zorblat", _CHIPS),
        ("QUIX", "Quixtron", _CHIPS),
        ("LENZ", "Lenzora", ("Information Technology", "Semiconductor Materials & Equipment")),
        ("GLAZ", "Glazovia", ("Materials", "Specialty Chemicals")),
        ("FONO", "Fonolith", ("Information Technology", "Consumer Electronics")),
        ("PILZ", "Pilzagen", ("Health Care", "Pharmaceuticals")),
        ("BNKO", "Bankorra", ("Financials", "Diversified Banks")),
    )
]
LINKS = [
    SupplyLink(subject="GLAZ", customer="LENZ", source="test"),
    SupplyLink(subject="LENZ", customer="ZORB", source="test"),
    SupplyLink(subject="ZORB", customer="FONO", source="test"),
    PeerLink(subject="ZORB", peer="QUIX", source="test"),
]
_VIEW = SnapshotTable(COMPANIES).view(AS_OF)


def reading_of(headline, body="", tickers=(), target=None):
    return read_all(load_model(), _VIEW, [Text(headline, body, tickers, target)])[0]


def after(hours):
    return AS_OF + dt.timedelta(hours=hours)


class Desk:
    def __init__(self, facts=(), watch=tuple(each.subject for each in COMPANIES), **options):
        self.table = SnapshotTable([*COMPANIES, *LINKS, *replacement((), watch), *facts])
        self.intake = Intake(self.table, load_model(), **options)

    def admit(self, headline="", hours=0, **fields):
        news = NewsItem(**{"headline": headline, "published_at": after(hours), **fields})
        return self.intake.admit(news, after(hours))

    def signal(self, headline="", hours=0, **fields):
        return self.judged(self.admit(headline, hours, **fields))

    def judged(self, item):
        view = self.table.view(item.as_of)
        return decide(item, [load_agent(spec)(item, view) for spec in ROSTER])


def result_of(signal, agent_id):
    return next(each for each in signal.agents_breakdown if each.agent_id == agent_id)


def by_ticker(rows):
    return {row.ticker: row for row in rows}
