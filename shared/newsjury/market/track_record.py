"""What the ledger has published so far: each agent's record and weight, and the plans' record."""

import math

from newsjury.events.base import Model, Time
from newsjury.events.facts.control import VERDICT, CallTally, PlanTally
from newsjury.events.item import PlanRecord
from newsjury.market.snapshots.table import SnapshotView, view_cached

PRIOR_CALLS = 20
"""Every agent starts as if it had made this many calls and hit half."""
MIN_WEIGHT = 0.5
MAX_WEIGHT = 1.5


class CallRecord(Model):
    """The resolved calls of one agent, or of the verdict."""

    agent_id: str
    calls: int
    hits: int
    weight: float
    known_at: Time
    """The close that resolved the latest call."""


def weight(calls: int, hits: int) -> float:
    earned = 2 * (hits + PRIOR_CALLS / 2) / (calls + PRIOR_CALLS)
    return round(min(max(earned, MIN_WEIGHT), MAX_WEIGHT), 6)


def agent_records(view: SnapshotView) -> tuple[CallRecord, ...]:
    """By agent id. An agent without a resolved call is not listed, and weighs 1."""
    return tuple(record for record in view.cached(_records) if record.agent_id != VERDICT)


def verdict_record(view: SnapshotView) -> CallRecord | None:
    """How `BUY` and `AVOID` came out. Its weight multiplies nothing."""
    return next((record for record in view.cached(_records) if record.agent_id == VERDICT), None)


def ledger_weights(view: SnapshotView) -> dict[str, float]:
    return {record.agent_id: record.weight for record in agent_records(view)}


@view_cached
def plan_record(view: SnapshotView) -> PlanRecord:
    tallies = view.rows(PlanTally, VERDICT)
    return PlanRecord(
        resolved=sum(each.resolved for each in tallies),
        wins=sum(each.wins for each in tallies),
        expected_wins=round(math.fsum(each.expected_wins for each in tallies), 6),
    )


def _records(view: SnapshotView) -> tuple[CallRecord, ...]:
    return tuple(_total(view.rows(CallTally, subject)) for subject in view.subjects(CallTally))


def _total(tallies: list[CallTally]) -> CallRecord:
    calls, hits = sum(each.calls for each in tallies), sum(each.hits for each in tallies)
    return CallRecord(
        agent_id=tallies[0].subject,
        calls=calls,
        hits=hits,
        weight=weight(calls, hits),
        known_at=max(each.known_at for each in tallies),
    )
