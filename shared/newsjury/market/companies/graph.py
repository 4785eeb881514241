"""Who supplies whom and who competes with whom, and how far news carries along those links."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from newsjury.events.facts.reference import Connection, PeerLink, SupplyLink
from newsjury.market.companies.directory import Directory, directory
from newsjury.market.companies.links import Edge, Pair, amended, builtin_peers, builtin_supply
from newsjury.market.snapshots.table import SnapshotView, view_cached

Relation = Literal["supplier", "customer", "sector"]

CARRY: dict[Relation, float] = {"supplier": 0.7, "sector": 0.65, "customer": 0.6}
"""The fraction of an event's impact that remains after one hop along a link of weight 1."""


class Hop(NamedTuple):
    ticker: str
    link_type: Relation
    """What `ticker` is to the last company of `via`."""
    via: tuple[str, ...]
    """The path that leads to it, from the origin on: just the origin after one hop."""
    strength: float


class Graph:
    """Links join issuers, so every share class of a company has the same neighbours."""

    def __init__(
        self,
        companies: Directory,
        supply_links: Iterable[SupplyLink] = (),
        peer_links: Iterable[PeerLink] = (),
    ) -> None:
        self._companies = companies
        main = companies.main_ticker
        supply, _ = amended(
            builtin_supply(),
            (((main(link.subject), main(link.customer)), link) for link in supply_links),
        )
        peers, self._not_peers = amended(builtin_peers(), self._both_ways(peer_links))
        self._edges: dict[tuple[str, Relation], dict[str, Edge]] = defaultdict(dict)
        for (supplier, customer), edge in supply.items():
            self._edges[supplier, "customer"][customer] = edge
            self._edges[customer, "supplier"][supplier] = edge
        for (one, other), edge in peers.items():
            self._edges[one, "sector"][other] = edge
        self._reached: dict[tuple[str, int], tuple[Hop, ...]] = {}

    def peers(self, ticker: str) -> tuple[str, ...]:
        """Named competitors, and those who sell the same thing to one of its customers."""
        weights = self._weights(self._companies.main_ticker(ticker), "sector")
        return tuple(sorted(weights, key=lambda other: (-weights[other], other)))

    def reach(self, ticker: str, hops: int = 1) -> tuple[Hop, ...]:
        """Each company within `hops` links, by its strongest path, strongest first.

        A path keeps its direction: a customer's other suppliers and a peer's peers are not reached.
        """
        origin = self._companies.main_ticker(ticker)
        if not any((origin, relation) in self._edges for relation in CARRY):
            return ()
        if (origin, hops) not in self._reached:
            best: dict[str, Hop] = {}
            found = (hop for relation in CARRY for hop in self._walk(origin, relation, hops))
            for hop in sorted(found, key=lambda hop: (-hop.strength, hop)):
                best.setdefault(hop.ticker, hop)
            self._reached[origin, hops] = tuple(best.values())
        return self._reached[origin, hops]

    def _walk(self, origin: str, relation: Relation, hops: int) -> Iterator[Hop]:
        best = {origin: 1.0}
        frontier = [Hop(origin, relation, (), 1.0)]
        for _ in range(min(hops, 1) if relation == "sector" else hops):
            reached = []
            for last in frontier:
                for ticker, weight in self._weights(last.ticker, relation).items():
                    strength = round(last.strength * CARRY[relation] * weight, 4)
                    if strength > best.get(ticker, 0):
                        best[ticker] = strength
                        reached.append(Hop(ticker, relation, (*last.via, last.ticker), strength))
            yield from reached
            frontier = sorted(reached)

    def _weights(self, ticker: str, relation: Relation) -> dict[str, float]:
        weights = self._fellow_suppliers(ticker) if relation == "sector" else {}
        for other, edge in self._edges.get((ticker, relation), {}).items():
            weights[other] = edge.weight
        weights.pop(ticker, None)
        return weights

    def _fellow_suppliers(self, ticker: str) -> dict[str, float]:
        weights: dict[str, float] = {}
        for customer, ours in self._edges.get((ticker, "customer"), {}).items():
            for other, theirs in self._edges[customer, "supplier"].items():
                if ours.lines and theirs.lines:
                    alike = bool(ours.lines & theirs.lines)
                else:
                    alike = self._same_industry(ticker, other)
                if alike and (ticker, other) not in self._not_peers:
                    weights[other] = max(weights.get(other, 0), min(ours.weight, theirs.weight))
        return weights

    def _same_industry(self, one: str, other: str) -> bool:
        first, second = self._companies.get(one), self._companies.get(other)
        return bool(first and second and first.industry and first.industry == second.industry)

    def _both_ways(self, links: Iterable[PeerLink]) -> Iterator[tuple[Pair, Connection]]:
        for link in links:
            one, other = map(self._companies.main_ticker, (link.subject, link.peer))
            yield (one, other), link
            yield (other, one), link


@view_cached
def graph(view: SnapshotView) -> Graph:
    return Graph(
        directory(view),
        [link for each in view.subjects(SupplyLink) for link in view.history(SupplyLink, each)],
        [link for each in view.subjects(PeerLink) for link in view.history(PeerLink, each)],
    )
