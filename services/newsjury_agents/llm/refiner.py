"""Refines drafts, for the service and for a replay. After any failure the draft is kept."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.events.roster import BUILT_IN
from newsjury.market.snapshots.table import SnapshotView
from newsjury.providers.web_search import WebSearchError
from newsjury.runtime.event_log.port import LogError
from newsjury.runtime.settings import Settings
from newsjury_agents import metrics
from newsjury_agents.llm import coverage, news, triggers
from newsjury_agents.llm.cross_check import cross_checked
from newsjury_agents.llm.failures import RefinementError, flagged
from newsjury_agents.llm.model_chain import ModelChain
from newsjury_agents.llm.tools import Tools
from newsjury_agents.llm.web import LiveWeb, Pages, RecordedWeb


class Refiner:
    def __init__(
        self,
        settings: Settings,
        models: ModelChain,
        web: LiveWeb | RecordedWeb | None,
        on_failure: Callable[[AgentResult, RefinementError], None],
    ) -> None:
        self._max_shift = settings.llm_max_shift
        self._always = settings.llm_mode == "always"
        self._models = models
        self._web = web
        self._on_failure = on_failure

    def wants(self, item: Item, draft: AgentResult) -> bool:
        return self._wants_model(item, draft) or self._wants_search(item, draft)

    async def refine(
        self, item: Item, draft: AgentResult, view: SnapshotView, seconds: float
    ) -> AgentResult:
        """The model and the search run side by side, each for at most `seconds`."""
        result, pages = await asyncio.gather(
            self._consult(item, draft, view, seconds), self._search(item, draft, seconds)
        )
        if isinstance(pages, WebSearchError):
            return flagged(result, "web_search_failed", note=str(pages))
        return result if pages is None else cross_checked(item, result, pages, view)

    def skip(self, item: Item, draft: AgentResult, failure: RefinementError) -> AgentResult:
        """The draft, flagged for the model call or search that it needed and did not get."""
        result = self._unrefined(draft, failure) if self._wants_model(item, draft) else draft
        if self._wants_search(item, draft):
            metrics.SEARCHES.labels("skipped").inc()
            return flagged(result, "web_search_failed", note=f"no search: {failure}")
        return result

    def _wants_model(self, item: Item, draft: AgentResult) -> bool:
        return bool(self._models.callers) and triggers.needs_model(item, draft, self._always)

    def _wants_search(self, item: Item, draft: AgentResult) -> bool:
        return bool(self._web and triggers.needs_search(item, draft) and self._web.covers(item))

    async def _consult(
        self, item: Item, draft: AgentResult, view: SnapshotView, seconds: float
    ) -> AgentResult:
        if not self._wants_model(item, draft):
            return draft
        ask = partial(self._models.ask, until=time.monotonic() + seconds)
        tools = Tools(view, ask, self._always, self._max_shift)
        refine = news.refine if BUILT_IN[draft.agent_id].role == "news" else coverage.refine
        try:
            result = await refine(item, draft, tools)
        except RefinementError as failure:
            return self._unrefined(draft, failure)
        except LogError:
            raise
        except Exception as error:  # A bad reply must not lose a signal or stop the process.
            bug = RefinementError("bug", f"{type(error).__name__} in refine")
            return self._unrefined(draft, bug)
        metrics.LLM_READINGS.labels(draft.agent_id, "ok").inc()
        return result

    async def _search(
        self, item: Item, draft: AgentResult, seconds: float
    ) -> Pages | WebSearchError | None:
        if not (self._web and self._wants_search(item, draft)):
            return None
        try:
            return await self._web.pages(item, draft.agent_id, seconds)
        except WebSearchError as error:
            return error

    def _unrefined(self, draft: AgentResult, failure: RefinementError) -> AgentResult:
        metrics.LLM_READINGS.labels(draft.agent_id, failure.cause).inc()
        self._on_failure(draft, failure)
        return flagged(draft, failure.flag, note=str(failure))
