"""The agents' health, and the ledger's record of their calls."""

import statistics
from collections import Counter, defaultdict
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import Field

from newsjury.events.base import Lane, Model, Time
from newsjury.events.result import Status
from newsjury.events.roster import AgentSpec
from newsjury.runtime.cache.documents import LEDGER, LedgerRecord
from newsjury_api.backend import UsesBackend
from newsjury_api.replies import BriefResult, BriefSignal, stored

WINDOW = 50
"""How many of the latest signals count toward an agent's health."""
NO_ANSWER: tuple[Status, ...] = ("failed", "timed_out")

router = APIRouter(prefix="/v1", tags=["agents"])


class AgentHealth(Model):
    agent_id: str
    role: Literal["news", "snapshot"] | None = Field(description="Null for an unconfigured agent.")
    lane: Lane | None
    health: Literal["idle", "healthy", "unsteady", "failing"] = Field(
        description="`failing`: no answer on the latest item. `unsteady`: none on an earlier one."
    )
    results: dict[Status, int]
    median_latency_ms: float | None
    max_latency_ms: float | None
    last_error: str | None


class AgentsHealth(Model):
    signals: int = Field(description="How many of the latest signals were looked at.")
    latest_as_of: Time | None
    agents: list[AgentHealth]


@router.get("/agents")
async def get_agents(backend: UsesBackend) -> AgentsHealth:
    """Each agent's results, latency and last error in the latest signals."""
    signals = [BriefSignal.model_validate_json(v) for v in await backend.cache.latest(WINDOW)]
    agent_specs = {spec.agent_id: spec for spec in backend.settings.agent_specs}
    answers: dict[str, list[BriefResult]] = defaultdict(list, {name: [] for name in agent_specs})
    for result in (result for signal in signals for result in signal.agents_breakdown):
        answers[result.agent_id].append(result)
    return AgentsHealth(
        signals=len(signals),
        latest_as_of=signals[0].as_of if signals else None,
        agents=[_health(name, agent_specs.get(name), results) for name, results in answers.items()],
    )


@router.get("/ledger", response_model=LedgerRecord)
async def get_ledger(backend: UsesBackend) -> Response:
    """Each agent's resolved calls, hits and weight, and how the `BUY` plans came out."""
    return stored(await backend.cache.document(LEDGER) or LedgerRecord().encode())


def _health(agent_id: str, spec: AgentSpec | None, newest_first: list[BriefResult]) -> AgentHealth:
    latencies = [each.latency_ms for each in newest_first if each.latency_ms is not None]
    missed = [each for each in newest_first if each.status in NO_ANSWER]
    if not missed:
        health = "healthy" if newest_first else "idle"
    else:
        health = "failing" if missed[0] is newest_first[0] else "unsteady"
    return AgentHealth(
        agent_id=agent_id,
        role=spec.role if spec else None,
        lane=spec.lane if spec else None,
        health=health,
        results=Counter(each.status for each in newest_first),
        median_latency_ms=round(statistics.median(latencies), 3) if latencies else None,
        max_latency_ms=max(latencies, default=None),
        last_error=(missed[0].error or missed[0].status) if missed else None,
    )
