"""Brokers and their trading, as both flow agents read them."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from newsjury.events.facts.flows import Broker, BrokerFlow
from newsjury.market.snapshots.table import SnapshotView

IDR_BILLION = "IDR billion"


class BrokerProfile(NamedTuple):
    code: str
    name: str
    origin: str
    cohort: str


def broker_profile(view: SnapshotView, flow: BrokerFlow) -> BrokerProfile:
    """What the registries say of a flow's broker. The flow itself may give the origin."""
    return view.cached(_profile, flow.broker, flow.origin)


def _profile(view: SnapshotView, code: str, origin: str | None) -> BrokerProfile:
    entries = view.history(Broker, code)[::-1]

    def stated(field: str) -> str | None:
        return next((getattr(entry, field) for entry in entries if getattr(entry, field)), None)

    return BrokerProfile(
        code=code,
        name=stated("name") or code,
        origin=stated("origin") or origin or "unknown",
        cohort=stated("cohort") or "unknown",
    )


def counted_once(flows: Iterable[BrokerFlow]) -> list[BrokerFlow]:
    """Drops each window that overlaps a later or longer one of the same broker and stock."""
    kept: list[BrokerFlow] = []
    covered_from: dict[tuple[str, str], dt.date] = defaultdict(lambda: dt.date.max)
    for flow in sorted(flows, key=lambda flow: (-flow.end.toordinal(), flow.start)):
        if flow.end < covered_from[flow.subject, flow.broker]:
            covered_from[flow.subject, flow.broker] = flow.start
            kept.append(flow)
    return kept


def days_in(flow: BrokerFlow) -> int:
    return (flow.end - flow.start).days + 1


def billions(rupiah: float) -> float:
    """With enough decimals that a small amount does not read as nothing."""
    return round(rupiah / 1e9, 1 if abs(rupiah) >= 1e9 else 3) + 0.0
