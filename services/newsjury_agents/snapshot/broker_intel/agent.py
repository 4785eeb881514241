"""`broker_intel`: which sectors the Indonesian exchange's brokers are moving into and out of."""

import math
from collections import defaultdict

from newsjury.agent import assess_subjects
from newsjury.events.assessment import Assessment, Cell
from newsjury.events.facts.flows import BrokerFlow
from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.market.companies.directory import directory
from newsjury.market.exchanges.symbols import exchange_suffix
from newsjury.market.snapshots.table import SnapshotView
from newsjury.numbers import by_side
from newsjury_agents.assessment_builder import AssessmentBuilder
from newsjury_agents.snapshot.broker_books import IDR_BILLION, billions, broker_profile
from newsjury_agents.snapshot.broker_intel.rotation import (
    WEEK_DAYS,
    Exposure,
    Rotation,
    SectorFlows,
    sector_flows,
    tilt,
)
from newsjury_agents.snapshot.freshness import Freshness, daily_freshness

MARKET = "JK"
TILT_WEIGHT, FLIP_WEIGHT = 0.55, 0.35
ENOUGH_POSITIONS = 3
"""A sector's score is scaled down if it rests on fewer pairs of a broker and a stock than this."""
CLEAR_BEHAVIOUR = 0.3
BEHAVIOURS = ("distributing", "two_way", "accumulating")
BROKERS_SHOWN = 5


def analyze(item: Item, snapshots: SnapshotView) -> AgentResult:
    return assess_subjects("broker_intel", item, lambda ticker: snapshots.cached(assess, ticker))


def assess(view: SnapshotView, ticker: str) -> Assessment | str:
    if exchange_suffix(ticker) != MARKET:
        return "Brokers' trades are public only for Indonesian stocks."
    listing = directory(view).get(ticker)
    if listing is None or not listing.sector:
        return "Its sector is not known."
    market = sector_flows(view)
    if market is None or listing.sector not in market.exposures:
        return f"No recent trading by large brokers is known in {listing.sector}."
    freshness = daily_freshness(view, ticker, market.until)
    if freshness.expired:
        return f"The last broker activity, of {market.until}, is too old."
    of_sector = view.cached(_assess_sector, listing.sector, freshness)
    return of_sector.model_copy(update={"ticker": ticker})


def _assess_sector(view: SnapshotView, sector: str, freshness: Freshness) -> Assessment:
    """The assessment is the same for every stock of the sector, but for the ticker."""
    market = sector_flows(view)
    assert market
    own = market.exposures[sector]
    positions = len({(flow.broker, flow.subject) for flow in own.flows})
    breadth = min(1.0, positions / ENOUGH_POSITIONS)
    score = _score(own, market, breadth)

    draft = AssessmentBuilder(sector)
    draft.flag(*freshness.flags)
    draft.cite(max(own.flows, key=lambda flow: abs(flow.net_idr)).cite(stale=freshness.stale))
    _describe_sector(draft, own, market, score)
    if market.rotation:
        _describe_rotation(draft, market.rotation, own, score, freshness.stale)
    draft.table("sector_exposure", [_exposure_row(each) for each in market.exposures.values()])
    draft.table("brokers", _broker_rows(view, own))
    confidence = 0.25 + 0.2 * breadth + (0.2 if own.previous_net is not None else 0)
    return draft.assessment(score, freshness.discount(confidence))


def _score(own: Exposure, market: SectorFlows, breadth: float) -> float:
    largest = max(abs(each.net) for each in market.exposures.values())
    size = math.sqrt(abs(own.net) / largest) if largest else 0.0
    flip = math.copysign(FLIP_WEIGHT, own.net) if own.flipped else 0.0
    return TILT_WEIGHT * own.tilt * size * breadth + flip


def _describe_sector(
    draft: AssessmentBuilder, own: Exposure, market: SectorFlows, score: float
) -> None:
    brokers = len({flow.broker for flow in own.flows})
    draft.note("sector", own.sector)
    draft.note("until", market.until.isoformat())
    draft.note("period_days", market.days, "days")
    draft.note("brokers_followed", brokers)
    draft.note("sector_net", billions(own.net), IDR_BILLION, 3)
    who = "The one broker followed" if brokers == 1 else "The {brokers_followed} brokers followed"
    period = "week" if market.days == WEEK_DAYS else "{period_days} days"
    text = f"{who} {_traded(own.net)} of {{sector}} in the {period} to {{until}}"
    if own.previous_net is None:
        draft.flag("no_earlier_period")
    else:
        draft.note("sector_previous_net", billions(own.previous_net), IDR_BILLION, 3)
        text += f", and {_traded(own.previous_net)} in the {period} before"
    draft.say(f"{text}.", "sector", score)


def _describe_rotation(
    draft: AssessmentBuilder, rotation: Rotation, own: Exposure, score: float, stale: bool
) -> None:
    draft.flag("sector_rotation")
    draft.note("rotation_from", rotation.out_of.sector)
    draft.note("rotation_to", rotation.into.sector)
    draft.note("rotation_net_change", billions(rotation.net_change), IDR_BILLION, 3)
    evidence = rotation.evidence
    draft.table("rotation_evidence", [_evidence_row(flow) for flow in evidence])
    if own is rotation.out_of or own is rotation.into:
        draft.cite(evidence[0].cite(stale=stale), evidence[-1].cite(stale=stale))
        draft.say(
            "Brokers are rotating out of {rotation_from} and into {rotation_to}, "
            "a swing of Rp {rotation_net_change:,} billion.",
            "flow",
            score,
        )


def _traded(net: float) -> str:
    return f"{'bought' if net >= 0 else 'sold'} a net Rp {abs(billions(net)):,} billion"


def _exposure_row(exposure: Exposure) -> dict[str, Cell]:
    before = exposure.previous_net
    return {
        "sector": exposure.sector,
        "net_idr": round(exposure.net),
        "previous_net_idr": None if before is None else round(before),
        "flipped": exposure.flipped,
    }


def _evidence_row(flow: BrokerFlow) -> dict[str, Cell]:
    return {
        "broker": flow.broker,
        "ticker": flow.subject,
        "date": flow.end.isoformat(),
        "net_idr": round(flow.net_idr),
    }


def _broker_rows(view: SnapshotView, own: Exposure) -> list[dict[str, Cell]]:
    """The brokers that moved the most money in the sector."""
    books: dict[str, list[BrokerFlow]] = defaultdict(list)
    for flow in own.flows:
        books[flow.broker].append(flow)
    busiest = sorted(books.values(), key=lambda flows: -sum(abs(f.net_idr) for f in flows))
    return [
        {
            **broker_profile(view, flows[0])._asdict(),
            "behaviour": by_side(tilt(flows), CLEAR_BEHAVIOUR, *BEHAVIOURS),
            "net_idr": round(sum(flow.net_idr for flow in flows)),
        }
        for flows in busiest[:BROKERS_SHOWN]
    ]
