"""Each ticker's data, and which agents can work with it, found by asking them."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from newsjury.events.facts.company import Quarter
from newsjury.events.facts.prices import Bar
from newsjury.events.item import Item, Subject
from newsjury.events.result import AgentResult
from newsjury.events.roster import AgentSpec
from newsjury.market.companies.directory import directory
from newsjury.market.coverage import Coverage, coverage
from newsjury.market.exchanges.table import is_index
from newsjury.market.snapshots.table import SnapshotTable, SnapshotView
from newsjury.market.watchlist import watchlist
from newsjury_agents.answer import answer
from newsjury_agents.registry import load_agent


class Readiness(NamedTuple):
    agent_id: str
    status: Literal["ready", "stale", "abstains", "fails"]
    why: str = ""
    load: Sequence[str] = ()
    """The kinds of data that would help the agent, if any were loaded."""


class TickerReport(NamedTuple):
    data: Coverage
    agents: tuple[Readiness, ...]

    def record(self) -> dict[str, Any]:
        """The report as plain values, for JSON."""
        return {
            "ticker": self.data.ticker,
            "data": [each._asdict() for each in self.data.holdings],
            "agents": [each._asdict() for each in self.agents],
            "caveats": self.data.caveats,
        }


def ticker_reports(
    table: SnapshotTable,
    as_of: dt.datetime,
    agent_specs: Sequence[AgentSpec],
    tickers: Iterable[str] = (),
) -> Iterator[TickerReport]:
    """Without `tickers`, reports on the watchlist, or else on each stock with bars or quarters."""
    view = table.view(as_of)
    agents = {spec.agent_id: load_agent(spec) for spec in agent_specs if spec.role == "snapshot"}
    for ticker in list(tickers) or _default_tickers(view):
        listing = directory(view).get(ticker)
        review = Item(
            id="coverage",
            story_id="coverage",
            as_of=as_of,
            kind="review",
            subjects=(Subject(ticker=ticker, name=listing.name if listing else ticker),),
            expected=tuple(agent_specs),
        )
        data = coverage(view, ticker)
        results = (answer(name, agent, review, table) for name, agent in agents.items())
        yield TickerReport(data, tuple(_readiness(result, data) for result in results))


def _default_tickers(view: SnapshotView) -> list[str]:
    loaded = {*view.subjects(Bar), *view.subjects(Quarter)}
    return sorted(watchlist(view) or (ticker for ticker in loaded if not is_index(ticker)))


def _readiness(result: AgentResult, data: Coverage) -> Readiness:
    agent_id, load = result.agent_id, data.to_load(result.agent_id)
    if result.error:
        return Readiness(agent_id, "fails", result.error)
    if not result.assessments:
        why = result.reasoning.removeprefix(f"{data.ticker}: ")
        return Readiness(agent_id, "abstains", why, load)
    if "stale" in result.assessments[0].flags:
        return Readiness(agent_id, "stale", "Its data is old, which halves its confidence.", load)
    return Readiness(agent_id, "ready")
