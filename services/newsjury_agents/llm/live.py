"""Sets up refining for a running service."""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import aclosing, asynccontextmanager
from itertools import product
from typing import get_args

import httpx
import structlog
from cachetools import TTLCache, cached

from newsjury.events.result import AgentResult
from newsjury.events.roster import LLM_AGENTS
from newsjury.runtime.service.context import Context, task_group
from newsjury_agents import metrics
from newsjury_agents.llm.failures import Cause, RefinementError
from newsjury_agents.llm.model_chain import ModelChain
from newsjury_agents.llm.recording import Recording, recording_path
from newsjury_agents.llm.refiner import Refiner
from newsjury_agents.llm.shared_budget import SharedBudget
from newsjury_agents.llm.web import SEARCH_SECONDS, LiveWeb

LOG_EVERY_SECONDS = 60
"""Each cause of failure is logged at most this often. The metrics count every failure."""

logger = structlog.get_logger()


@asynccontextmanager
async def live_refiner(context: Context, agent_ids: Collection[str]) -> AsyncIterator[Refiner]:
    settings = context.settings
    budget = SharedBudget(
        context, {"tokens": settings.llm_daily_tokens, "searches": settings.tavily_daily_checks}
    )
    recording = Recording(recording_path(settings), logger.warning)
    models = ModelChain(settings, budget, recording, offline=False)
    client = httpx.AsyncClient(timeout=SEARCH_SECONDS)
    searches = settings.tavily_api_key and settings.tavily_daily_checks
    web = LiveWeb(settings, client, budget, recording) if searches else None
    if settings.llm_model:
        metrics.LLM_BUDGET_LEFT.labels(settings.llm_model).set_function(
            lambda: max(settings.llm_daily_tokens - budget.spent("tokens"), 0)
        )
        for labels in product(LLM_AGENTS.intersection(agent_ids), ("ok", *get_args(Cause))):
            metrics.LLM_READINGS.labels(*labels)

    @cached(TTLCache(len(get_args(Cause)), LOG_EVERY_SECONDS), key=lambda _, error: error.cause)
    def log(draft: AgentResult, failure: RefinementError) -> None:
        logger.warning(
            "kept the local reading", agent=draft.agent_id, item=draft.item_id, why=str(failure)
        )

    async with client, aclosing(models), task_group() as tasks:
        # The clients load before any deadline runs, and without stalling other services.
        await asyncio.to_thread(lambda: [caller.server for caller in models.callers])
        tasks.create_task(budget.follow())
        yield Refiner(settings, models, web, log)
