"""Calls an agent. An error or a wrong answer becomes a `failed` result."""

from newsjury.agent import Analyze
from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.market.snapshots.table import SnapshotTable

MAX_ERROR_CHARS = 500


def answer(agent_id: str, analyze: Analyze, item: Item, table: SnapshotTable) -> AgentResult:
    try:
        result = analyze(item, table.view(item.as_of))
        if (result.agent_id, result.item_id) != (agent_id, item.id):
            raise ValueError(f"it answered as {result.agent_id} about item {result.item_id}")
    except Exception as error:  # An error is a result: the signal is then flagged, not held up.
        return failure(agent_id, item, f"{type(error).__name__}: {error}")
    return result


def failure(agent_id: str, item: Item, cause: str) -> AgentResult:
    error = cause[:MAX_ERROR_CHARS].encode(errors="replace").decode()
    return AgentResult(agent_id=agent_id, item_id=item.id, status="failed", error=error)
