"""What an agent is, and the helpers that agents share. A plug-in imports from here."""

from collections.abc import Callable

from newsjury.events.assessment import Assessment, Citation, Finding, Value
from newsjury.events.item import Item
from newsjury.events.result import AgentResult, LinkedTicker
from newsjury.market.snapshots.table import SnapshotView
from newsjury.numbers import clamp

__all__ = [
    "ENTRY_POINT_GROUP",
    "AgentResult",
    "Analyze",
    "Assessment",
    "Citation",
    "Finding",
    "Item",
    "LinkedTicker",
    "SnapshotView",
    "Value",
    "abstain",
    "assess_subjects",
    "clamp",
]

ENTRY_POINT_GROUP = "newsjury.agents"
"""Where a package offers an agent: the entry's name is its id, and the object its `analyze`."""

Analyze = Callable[[Item, SnapshotView], AgentResult]
"""An agent: a pure function that reads no clock, random number or network."""


def abstain(agent_id: str, item: Item, why: str) -> AgentResult:
    return AgentResult(agent_id=agent_id, item_id=item.id, status="abstained", reasoning=why)


def assess_subjects(
    agent_id: str, item: Item, assess: Callable[[str], Assessment | str]
) -> AgentResult:
    """A snapshot agent's result. `assess` gives a ticker's assessment, or why there is none."""
    assessments, reasons = [], []
    for ticker in dict.fromkeys([subject.ticker for subject in item.subjects]):
        answer = assess(ticker)
        if not isinstance(answer, str):
            assessments.append(answer)
            answer = answer.findings[0].text if answer.findings else "Nothing stands out."
        reasons.append(f"{ticker}: {answer}")
    if not assessments:
        return abstain(agent_id, item, " ".join(reasons) or "The item has no subject.")
    return AgentResult(
        agent_id=agent_id,
        item_id=item.id,
        summary_en=", ".join([f"{each.ticker} {each.score:+.2f}" for each in assessments]),
        reasoning=" ".join(reasons),
        assessments=tuple(assessments),
    )
