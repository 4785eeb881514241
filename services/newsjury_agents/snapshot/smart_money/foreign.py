"""The trend of foreign purchases less sales, over 90 days and over the last week."""

import datetime as dt
import math
from typing import NamedTuple

from newsjury.events.facts.flows import ForeignFlow, Ownership
from newsjury.market.calendars import currency
from newsjury.market.snapshots.table import SnapshotView
from newsjury.numbers import by_side
from newsjury_agents.assessment_builder import AssessmentBuilder
from newsjury_agents.snapshot.broker_books import IDR_BILLION, billions
from newsjury_agents.snapshot.freshness import daily_freshness
from newsjury_agents.snapshot.smart_money.flow_score import NOTABLE, FlowScore

WINDOW = dt.timedelta(days=90)
WEEK, FULL_HISTORY = 5, 40
"""The sessions in a week, and the sessions of data that give full confidence."""
TREND_WEIGHT = 0.6
"""The 90-day trend's weight in the score. The last week has the rest."""
CLEAR_TREND, CLEAR_WEEK = 0.15, 0.3
"""The net flow, as a share of turnover, that is a clear sign. A week swings further by chance."""
OWNERSHIP_VALID = dt.timedelta(days=120)


class _Session(NamedTuple):
    net: float
    turnover: float | None


def score_foreign_flow(view: SnapshotView, draft: AssessmentBuilder) -> FlowScore | None:
    known = view.history(ForeignFlow, draft.ticker)
    if not known:
        return None
    last = max(reversed(known), key=lambda flow: flow.date)
    freshness = daily_freshness(view, draft.ticker, last.date)
    sessions, in_rupiah = _sessions([flow for flow in known if flow.date > last.date - WINDOW])
    if freshness.expired or not any(session.net for session in sessions):
        return None
    draft.cite(citation := last.cite(stale=freshness.stale))
    draft.flag(*freshness.flags)
    draft.note("foreign_until", last.date.isoformat())

    trend, week = _pressure(sessions, CLEAR_TREND), _pressure(sessions[-WEEK:], CLEAR_WEEK)
    draft.note("foreign_trend", by_side(trend, NOTABLE, "outflow", "flat", "inflow"))
    if text := _sentence(draft, "foreign", sessions, in_rupiah):
        draft.say(text, "flow", trend, citation)
    last_week = sessions[-WEEK:] if len(sessions) > WEEK else []
    if text := _sentence(draft, "foreign_week", last_week, in_rupiah):
        draft.say(text, "flow", 0.7 * week, citation)
    confidence = 0.35 + 0.25 * min(1.0, len(sessions) / FULL_HISTORY)
    score = TREND_WEIGHT * trend + (1 - TREND_WEIGHT) * week
    return FlowScore(score, freshness.discount(confidence))


def note_ownership(view: SnapshotView, draft: AssessmentBuilder) -> None:
    rows = view.rows(Ownership, draft.ticker)
    if not rows or view.today - rows[-1].date > OWNERSHIP_VALID:
        return
    draft.note("foreign_held_pct", rows[-1].foreign_pct, "%")
    if len(rows) > 1:
        change = rows[-1].foreign_pct - rows[-2].foreign_pct
        draft.note("foreign_held_change", change, "points", 2)
    draft.cite(rows[-1].cite())


def _sessions(flows: list[ForeignFlow]) -> tuple[list[_Session], bool]:
    """One per day, all in rupiah or, where no day can be, all in shares."""
    counted = {flow.date: flow for flow in flows if flow.net_shares is not None}
    money = {
        date: _Session((flow.net_shares or 0) * flow.close, (flow.volume or 0) * flow.close or None)
        for date, flow in counted.items()
        if flow.close and currency(flow.subject) == "IDR"
    }
    for flow in flows:
        if flow.net_idr is not None:
            estimate = money.get(flow.date)
            money[flow.date] = _Session(flow.net_idr, estimate.turnover if estimate else None)
    shares = {date: _Session(flow.net_shares or 0, flow.volume) for date, flow in counted.items()}
    return [session for _, session in sorted((money or shares).items())], bool(money)


def _share_of_turnover(sessions: list[_Session]) -> float | None:
    turnover = sum(session.turnover or 0 for session in sessions)
    if not turnover or any(session.net and not session.turnover for session in sessions):
        return None
    return max(-1.0, min(1.0, sum(session.net for session in sessions) / turnover))


def _pressure(sessions: list[_Session], clear: float) -> float:
    """From -1 to 1. Without turnover to compare with, how one-sided the days were."""
    if (share := _share_of_turnover(sessions)) is not None:
        lean = share / clear
    else:
        moved = sum(abs(session.net) for session in sessions)
        lean = 1.5 * sum(session.net for session in sessions) / moved if moved else 0.0
    return math.tanh(lean) * min(1.0, len(sessions) / WEEK)


def _sentence(draft: AssessmentBuilder, name: str, sessions: list[_Session], rupiah: bool) -> str:
    """Notes the net flow, and returns a template that states it. Empty if there is none."""
    net, share = sum(session.net for session in sessions), _share_of_turnover(sessions)
    if not net:
        return ""
    size = billions(net) if rupiah else round(net)
    draft.note(f"{name}_net", size, IDR_BILLION if rupiah else "shares", 3)
    draft.note(f"{name}_sessions", len(sessions))
    amount = f"Rp {abs(size):,} billion" if rupiah else f"{abs(size):,} shares"
    span = f"the last {len(sessions)} sessions" if len(sessions) > 1 else "the one known session"
    text = f"Foreign investors {'bought' if net > 0 else 'sold'} a net {amount} in {span}"
    if share is not None:
        draft.note(f"{name}_turnover_pct", 100 * abs(share), "%")
        text += f", {{{name}_turnover_pct}}% of turnover"
    return f"{text}."
