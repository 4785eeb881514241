"""An entry holds all that was called for one ticker and session, and how it came out."""

import datetime as dt
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass, field, replace

from newsjury.events.facts.base import ALWAYS_KNOWN
from newsjury.events.facts.control import CallTally, PlanTally, Tally
from newsjury.market.calendars import session_close
from newsjury.market.prices import price_history
from newsjury.market.snapshots.table import SnapshotView
from newsjury.trading.calls import Call
from newsjury.trading.fills import Ending, trade
from newsjury.trading.plans import Plan
from newsjury.trading.returns import Outcome, is_hit, outcome

PLAN_LIFE = dt.timedelta(days=365)
"""How long a plan is followed. Its prior is the chance of the target before the stop, so ending
it at its time stop would count slow winners as losses."""


@dataclass(frozen=True, slots=True)
class PlanOutcome:
    closed: dt.date
    ending: Ending


@dataclass(frozen=True, slots=True)
class Entry:
    """Stored as JSON on the `ledger` topic. It does not depend on the order of its signals."""

    ticker: str
    session: dt.date
    up: tuple[str, ...] = ()
    down: tuple[str, ...] = ()
    """The callers who expect a rise, and those who expect a fall."""
    plan: Plan | None = None
    outcome: Outcome | None = None
    plan_outcome: PlanOutcome | None = None
    called_at: Mapping[str, dt.datetime] = field(default_factory=dict)
    """The `as_of` of each caller's call. A call that has none stands."""
    planned_at: dt.datetime | None = None

    @property
    def is_open(self) -> bool:
        return not self.outcome or bool(self.plan and not self.plan_outcome)


def with_call(entry: Entry, call: Call, as_of: dt.datetime) -> Entry:
    """A caller's first call by `as_of` stands. Of two at one instant, the call down does."""
    caller, is_up = call.caller, call.score > 0
    if caller in entry.up or caller in entry.down:
        standing = entry.called_at.get(caller, ALWAYS_KNOWN), caller in entry.up
        if standing <= (as_of, is_up):
            return entry
    up, down = {*entry.up} - {caller}, {*entry.down} - {caller}
    (up if is_up else down).add(caller)
    called_at = {**entry.called_at, caller: as_of}
    return replace(entry, up=tuple(sorted(up)), down=tuple(sorted(down)), called_at=called_at)


def with_plan(entry: Entry, plan: Plan, as_of: dt.datetime) -> Entry:
    """The first plan by `as_of` stands. Of two at one instant, the one with lower levels does."""
    planned_at = entry.planned_at or ALWAYS_KNOWN
    if entry.plan and (planned_at, astuple(entry.plan)) <= (as_of, astuple(plan)):
        return entry
    return replace(entry, plan=plan, planned_at=as_of, plan_outcome=None)


def resolved(entry: Entry, view: SnapshotView) -> Entry:
    """The entry with whatever the known bars settle."""
    if not entry.outcome and (found := outcome(view, entry.ticker, entry.session)):
        entry = replace(entry, outcome=found)
    if entry.plan and not entry.plan_outcome and (prices := price_history(view, entry.ticker)):
        made = trade(prices, entry.session, entry.plan, entry.session + PLAN_LIFE)
        if made and made.ending:
            entry = replace(entry, plan_outcome=PlanOutcome(prices.date(made.last), made.ending))
    return entry


def tallies(session: dt.date, entries: Iterable[Entry]) -> Iterator[Tally]:
    """Counts afresh from all of a session's entries, so that no repeat can add to them."""
    calls: dict[tuple[str, dt.datetime], list[bool]] = defaultdict(list)
    plans: dict[dt.datetime, list[tuple[bool, float]]] = defaultdict(list)
    for entry in entries:
        if entry.outcome:
            close = session_close(entry.ticker, entry.outcome.closed)
            for side, callers in ((1, entry.up), (-1, entry.down)):
                for caller in callers:
                    calls[caller, close].append(is_hit(side, entry.outcome.excess))
        if entry.plan and (ended := entry.plan_outcome) and ended.ending != "skipped":
            close = session_close(entry.ticker, ended.closed)
            plans[close].append((ended.ending == "won", entry.plan.prior))
    for (caller, close), hits in calls.items():
        yield CallTally(
            subject=caller, known_at=close, session=session, calls=len(hits), hits=sum(hits)
        )
    for close, results in plans.items():
        wins, priors = zip(*results, strict=True)
        yield PlanTally(
            known_at=close,
            session=session,
            resolved=len(wins),
            wins=sum(wins),
            expected_wins=round(math.fsum(priors), 6),
        )
