"""Sets up refining for a running service."""

import asyncio
import time
from collections.abc import Collection
from typing import get_args

import structlog

from newsjury.events.result import AgentResult
from newsjury.runtime.service.context import Context
from newsjury.runtime.settings.llm import MODEL_AGENTS
from newsjury_agents import metrics
from newsjury_agents.llm.failures import Cause, Unrefined
from newsjury_agents.llm.panel import Panel
from newsjury_agents.llm.recording import Recording, recording_path
from newsjury_agents.llm.refiner import Refiner
from newsjury_agents.llm.shared_budget import SharedBudget
from newsjury_agents.llm.web import LiveWeb

QUIET_SECONDS = 60
"""Each cause is logged at most this often. The metrics count every one."""

logger = structlog.get_logger()


class LiveRefining:
    def __init__(self, context: Context, agent_ids: Collection[str]) -> None:
        settings = context.settings
        self._logged_at: dict[Cause, float] = {}
        self._budget = budget = SharedBudget(
            context, {"tokens": settings.llm_daily_tokens, "searches": settings.tavily_daily_checks}
        )
        recording = Recording(recording_path(settings), logger.warning)
        self._panel = Panel(settings, budget, recording, offline=False)
        searches = settings.tavily_api_key and settings.tavily_daily_checks
        web = LiveWeb(settings, budget, recording) if searches else None
        self.refiner = Refiner(settings, self._panel, web, self._log)
        if settings.llm_model:
            metrics.LLM_BUDGET_LEFT.labels(settings.llm_model).set_function(
                lambda: max(settings.llm_daily_tokens - budget.spent("tokens"), 0)
            )
            for agent_id in MODEL_AGENTS.intersection(agent_ids):
                for outcome in ("ok", *get_args(Cause)):
                    metrics.LLM_READINGS.labels(agent_id, outcome)

    async def warm_up(self) -> None:
        """Loads the clients before any deadline runs, and without stalling other services."""
        await asyncio.to_thread(lambda: [caller.server for caller in self._panel.callers])

    async def follow(self) -> None:
        await self._budget.follow()

    def _log(self, draft: AgentResult, failure: Unrefined) -> None:
        now = time.monotonic()
        if now - self._logged_at.get(failure.cause, -float("inf")) >= QUIET_SECONDS:
            self._logged_at[failure.cause] = now
            logger.warning(
                "kept the local reading", agent=draft.agent_id, item=draft.item_id, why=str(failure)
            )
