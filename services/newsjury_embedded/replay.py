"""The pipeline as a plain function call: the same intake, agents and `decide`, with no log."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from newsjury.events.batch import batched
from newsjury.events.facts.base import Fact
from newsjury.events.news import NewsItem
from newsjury.events.signal import Signal
from newsjury.market.snapshots import SnapshotTable
from newsjury.reading.model import load_model
from newsjury.runtime.settings import Settings
from newsjury_agents.answer import answer
from newsjury_agents.registry import load_agent
from newsjury_ingest.intake import Dropped, Intake
from newsjury_synthesizer.outputs import make_signal

if TYPE_CHECKING:
    from newsjury_agents.refining.replayed import ReplayedRefining


class Decided(NamedTuple):
    signal: Signal
    value: bytes
    """As it would be on the `signals` topic."""


class Replay:
    def __init__(self, settings: Settings, facts: Iterable[Fact] = ()) -> None:
        settings = settings.without_external_agents()
        self._refining = _refining(settings)
        self.table = SnapshotTable(facts)
        model = load_model(settings.model_path)
        self._intake = Intake(
            self.table, model, settings.seats, settings.profile, settings.story_memory
        )
        self._agents = {seat.agent_id: load_agent(seat) for seat in settings.seats}

    def load(self, facts: Iterable[Fact]) -> None:
        for batch in batched(facts):
            self.table.apply(batch)

    def process(self, news: NewsItem, as_of: datetime) -> Decided | Dropped:
        """Call in the order of `as_of`."""
        item = self._intake.admit(news, as_of)
        if isinstance(item, Dropped):
            return item
        results = [answer(name, agent, item, self.table) for name, agent in self._agents.items()]
        if self._refining:
            results = self._refining.refine(item, results, self.table)
        return Decided(*make_signal(item, results))

    def notices(self) -> list[str]:
        """What a user should be told about language models, once all is processed."""
        return self._refining.notices() if self._refining else []


def _refining(settings: Settings) -> "ReplayedRefining | None":
    if not (settings.llm_model or settings.llm_recording):
        return None
    from newsjury_agents.refining.replayed import ReplayedRefining

    return ReplayedRefining(settings)
