"""Where brokers moved money this week against the week before, sector by sector."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from newsjury.events.facts.flows import BrokerFlow
from newsjury.market.companies.directory import directory
from newsjury.market.snapshots.table import SnapshotView, view_cached
from newsjury_agents.snapshot.broker_books import broker_profile, counted_once, days_in

WEEK_DAYS = 7
ONE_SIDED = 0.1
"""A net amount under this share of all that was bought and sold has no direction."""
EVIDENCE_ROWS = 3
"""How many trades are shown for each of a rotation's two sectors."""


@dataclass(frozen=True)
class Exposure:
    """The followed brokers' net purchases in one sector, in rupiah."""

    sector: str
    net: float
    previous_net: float | None
    tilt: float
    """From -1, when they only sold, to 1, when they only bought."""
    flipped: bool
    flows: tuple[BrokerFlow, ...]

    @property
    def change(self) -> float:
        return self.net - (self.previous_net or 0.0)


@dataclass(frozen=True)
class Rotation:
    out_of: Exposure
    into: Exposure

    @property
    def net_change(self) -> float:
        """The swing of both sectors together, in rupiah."""
        return self.into.change - self.out_of.change

    @property
    def evidence(self) -> list[BrokerFlow]:
        """The largest sales in the one sector, then the largest purchases in the other."""
        sales = sorted(self.out_of.flows, key=lambda flow: flow.net_idr)[:EVIDENCE_ROWS]
        purchases = sorted(self.into.flows, key=lambda flow: -flow.net_idr)[:EVIDENCE_ROWS]
        return [f for f in sales if f.net_idr < 0] + [f for f in purchases if f.net_idr > 0]


@dataclass(frozen=True)
class SectorFlows:
    until: dt.date
    days: int
    """The length of each of the two periods: a week, unless only longer windows are loaded."""
    exposures: dict[str, Exposure]
    """By sector, from the most bought to the most sold."""
    rotation: Rotation | None


@view_cached
def sector_flows(view: SnapshotView) -> SectorFlows | None:
    """Up to the last day with broker data, however long ago. None if no sector has any."""
    listings = filter(None, map(directory(view).get, view.subjects(BrokerFlow)))
    books = [(each.sector, view.rows(BrokerFlow, each.ticker)) for each in listings if each.sector]
    if not books:
        return None
    until = max(flows[-1].end for _, flows in books)
    shortest = min(days_in(flows[-1]) for _, flows in books if flows[-1].end == until)
    period = dt.timedelta(days=max(WEEK_DAYS, shortest))
    now: dict[str, list[BrokerFlow]] = defaultdict(list)
    before: dict[str, list[BrokerFlow]] = defaultdict(list)
    for sector, flows in books:
        now[sector] += _followed(view, flows, until - period, until)
        before[sector] += _followed(view, flows, until - 2 * period, until - period)
    found = [_exposure(sector, flows, before[sector]) for sector, flows in now.items() if flows]
    found.sort(key=lambda each: (-each.net, each.sector))
    exposures = {each.sector: each for each in found}
    return SectorFlows(until, period.days, exposures, _rotation(found)) if found else None


def tilt(flows: Iterable[BrokerFlow]) -> float:
    nets = [flow.net_idr for flow in flows]
    return sum(nets) / sum(map(abs, nets)) if any(nets) else 0.0


def _followed(
    view: SnapshotView, flows: list[BrokerFlow], after: dt.date, until: dt.date
) -> list[BrokerFlow]:
    """Non-retail flows. Of a whole book, which sums to zero, only foreign and institutional."""
    longest = (until - after).days
    within = counted_once(f for f in flows if after < f.end <= until and days_in(f) <= longest)
    whole_book = abs(tilt(within)) < ONE_SIDED
    one_of_each = {flow.broker: flow for flow in within}
    codes = {
        broker.code
        for broker in (broker_profile(view, flow) for flow in one_of_each.values())
        if broker.cohort != "retail"
        and (not whole_book or broker.origin == "foreign" or broker.cohort == "institutional")
    }
    return [flow for flow in within if flow.broker in codes]


def _exposure(sector: str, flows: list[BrokerFlow], earlier: list[BrokerFlow]) -> Exposure:
    now, before = tilt(flows), tilt(earlier)
    return Exposure(
        sector=sector,
        net=sum(flow.net_idr for flow in flows),
        previous_net=sum(flow.net_idr for flow in earlier) if earlier else None,
        tilt=now,
        flipped=now * before < 0 and min(abs(now), abs(before)) >= ONE_SIDED,
        flows=tuple(flows),
    )


def _rotation(exposures: list[Exposure]) -> Rotation | None:
    """Money left one sector for another, and in at least one of them it changed direction."""
    compared = [each for each in exposures if each.previous_net is not None]
    sold = [each for each in compared if each.tilt <= -ONE_SIDED and each.change < 0]
    bought = [each for each in compared if each.tilt >= ONE_SIDED and each.change > 0]
    if not sold or not bought:
        return None
    out_of, into = (max(side, key=lambda e: (e.flipped, abs(e.change))) for side in (sold, bought))
    return Rotation(out_of, into) if out_of.flipped or into.flipped else None
