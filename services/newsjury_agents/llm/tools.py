"""The inputs of `refine`, and the record of what a model changed."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from newsjury.events.result import AgentResult, Refinement
from newsjury.market.snapshots.table import SnapshotView
from newsjury_agents.llm.blend import ShiftCap
from newsjury_agents.llm.grounding import Evidence
from newsjury_agents.llm.opinion import Opinion
from newsjury_agents.llm.prompts import Question


class Reply(NamedTuple):
    opinion: Opinion
    model: str
    is_fallback: bool = False


class Tools(NamedTuple):
    snapshots: SnapshotView
    ask: Callable[[Question], Awaitable[Reply]]
    """Asks a model within the time and budget left. Raises `RefinementError`."""
    always: bool
    max_shift: float


def refinement_of(
    draft: AgentResult, reply: Reply, evidence: Evidence, cap: ShiftCap
) -> Refinement:
    flags = {
        "llm_capped": cap.has_capped,
        "llm_claims_dropped": evidence.dropped > 0,
        "llm_fallback_model": reply.is_fallback,
    }
    return Refinement(
        model=reply.model,
        local_impact_score=draft.impact_score,
        flags=tuple(flag for flag, holds in flags.items() if holds),
    )
