"""An entry holds all that was called for one ticker and session, and how it came out."""

import datetime as dt
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from newsjury.events.facts.control import CallTally, PlanTally, Tally
from newsjury.market.calendars import session_close
from newsjury.market.prices import price_history
from newsjury.market.snapshots.table import SnapshotView
from newsjury.trading.fills import Ending, trade
from newsjury.trading.plans import Plan
from newsjury.trading.returns import Outcome, is_hit, outcome
from newsjury_ledger.calls import Call

PLAN_LIFE = dt.timedelta(days=365)
"""A plan's prior is the chance of the target before the stop, however long that takes. Ending
plans at their time stop would count the slow winners as losses."""


@dataclass(frozen=True, slots=True)
class PlanOutcome:
    closed: dt.date
    ending: Ending


@dataclass(frozen=True, slots=True)
class Entry:
    """Stored as JSON on the `ledger` topic. A part that is set never changes."""

    ticker: str
    session: dt.date
    up: tuple[str, ...] = ()
    down: tuple[str, ...] = ()
    """Who called each way."""
    plan: Plan | None = None
    outcome: Outcome | None = None
    plan_outcome: PlanOutcome | None = None

    @property
    def is_open(self) -> bool:
        return not self.outcome or bool(self.plan and not self.plan_outcome)


def with_call(entry: Entry, call: Call) -> Entry:
    """A caller's first call stands."""
    if call.caller in entry.up or call.caller in entry.down:
        return entry
    if call.score > 0:
        return replace(entry, up=(*entry.up, call.caller))
    return replace(entry, down=(*entry.down, call.caller))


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
    """Counted afresh from all of a session's entries, so that no repeat can add to them."""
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
