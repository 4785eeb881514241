"""Refining in a replay: recorded exchanges first, a model for the rest, and never the web."""

import asyncio
import threading
import weakref
from collections import Counter

from newsjury.errors import UserError
from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.market.snapshots.table import SnapshotTable
from newsjury.runtime.settings import Settings
from newsjury_agents.llm.budget import Account, Budget
from newsjury_agents.llm.model_chain import ModelChain
from newsjury_agents.llm.recording import Recording, recording_path
from newsjury_agents.llm.refiner import Refiner
from newsjury_agents.llm.web import RecordedWeb

MAX_CAUSES = 3
HINDSIGHT_WARNING = "A language model may know how the past ended, so these signals may flatter it."


class ReplayedRefining:
    def __init__(self, settings: Settings) -> None:
        self._seconds = settings.llm_timeout_ms / 1000
        self._warnings: list[str] = []
        self._failures = failures = Counter[str]()
        self._recording = recording = Recording(recording_path(settings), self._warnings.append)
        if settings.llm_offline and recording.path and not recording.path.exists():
            raise UserError(f"llm_offline is set, but there is no recording at {recording.path}")
        recording.load()
        budget = Budget({"tokens": settings.llm_daily_tokens})
        budget.own.update({Account(day, "tokens"): n for day, n in recording.tokens_by_day.items()})
        self._models = ModelChain(settings, budget, recording, settings.llm_offline)
        self._refiner = Refiner(
            settings,
            self._models,
            RecordedWeb(recording),
            lambda draft, failure: failures.update([str(failure)]),
        )
        # A loop of its own, since a replay is a plain call that may come from within another loop.
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=_run, args=(self._loop, self._models), daemon=True).start()
        weakref.finalize(self, self._loop.call_soon_threadsafe, self._loop.stop).atexit = False

    def refine(
        self, item: Item, drafts: list[AgentResult], table: SnapshotTable
    ) -> list[AgentResult]:
        """One agent at a time: the budget then runs out at the same place in every run."""
        return [self._refined(item, draft, table) for draft in drafts]

    def notices(self) -> list[str]:
        """What a user should be told once the replay is over."""
        counts = self._models.counts
        if not (counts or self._failures):
            return self._warnings
        return [
            *self._warnings,
            f"Language model: {counts['calls']:,} asked ({counts['tokens']:,} tokens), "
            f"{counts['repeated']:,} repeated from {self._recording.path}.",
            *(
                f"The local reading stands in {count:,} of the agents' results: {why}."
                for why, count in self._failures.most_common(MAX_CAUSES)
            ),
            HINDSIGHT_WARNING,
        ]

    def _refined(self, item: Item, draft: AgentResult, table: SnapshotTable) -> AgentResult:
        if not self._refiner.wants(item, draft):
            return draft
        refining = self._refiner.refine(item, draft, table.view(item.as_of), self._seconds)
        return asyncio.run_coroutine_threadsafe(refining, self._loop).result()


def _run(loop: asyncio.AbstractEventLoop, models: ModelChain) -> None:
    loop.run_forever()
    loop.run_until_complete(models.aclose())
    loop.close()
