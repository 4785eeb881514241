"""A plug-in agent that leans against the past week's move. An example, not a tested strategy."""

from functools import partial

from newsjury.agent import (
    AgentResult,
    Assessment,
    Finding,
    Item,
    SnapshotView,
    Value,
    assess_subjects,
    clamp,
)
from newsjury.market.prices import price_history

AGENT_ID = "reversal"
SESSIONS = 5
FULL_SCORE_PCT = 10
MAX_AGE_DAYS = 7


def analyze(item: Item, snapshots: SnapshotView) -> AgentResult:
    return assess_subjects(AGENT_ID, item, partial(assess, snapshots))


def assess(snapshots: SnapshotView, ticker: str) -> Assessment | str:
    """The assessment, or why there is none."""
    prices = price_history(snapshots, ticker)
    if prices is None or len(prices) <= SESSIONS:
        return f"Fewer than {SESSIONS + 1} bars are known."
    if (snapshots.today - prices.date()).days > MAX_AGE_DAYS:
        return f"The last bar is from {prices.date()}."
    move = round(100 * float(prices.close[-1] / prices.close[-1 - SESSIONS] - 1), 1)
    score = clamp(-move / FULL_SCORE_PCT)
    text = f"The price moved {move:+}% in a week, and such moves may partly reverse."
    return Assessment(
        ticker=ticker,
        score=score,
        confidence=0.5,
        values=(Value(name="week_return_pct", value=move, unit="%"),),
        findings=(Finding(text=text, theme="chart", direction=score),),
        citations=(prices.cite(),),
    )
