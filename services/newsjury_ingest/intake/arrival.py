"""A story that awaits admission. It is read only as far as its admission needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from newsjury.events.item import Item
from newsjury.events.reading import Reading
from newsjury.market.snapshots.table import SnapshotView
from newsjury.reading.extractor import EventExtractor
from newsjury.reading.linking import SUBJECT_RELEVANCE
from newsjury.reading.model.classifier import TextModel
from newsjury.reading.official import issuer_of
from newsjury.reading.reader import interpret, skim
from newsjury.reading.skimming import Skim
from newsjury.stories.fingerprints import fingerprints_of, headline_fingerprint
from newsjury.stories.memory import StoryMemory
from newsjury_ingest.intake.subjects import concerns_watchlist


@dataclass
class Arrival:
    view: SnapshotView
    draft: Item
    tags: Sequence[str]
    extractor: EventExtractor
    reading: Reading | None = None
    """Set if it was read ahead."""

    @cached_property
    def skimmed(self) -> Skim:
        draft = self.draft
        issuer = issuer_of(draft.kind, draft.url, draft.body)
        return skim(self.view, draft.headline, draft.body, self.tags, issuer, self.extractor)

    @property
    def tickers(self) -> set[str]:
        return {each.ticker for each in self.skimmed.links if each.relevance >= SUBJECT_RELEVANCE}

    @cached_property
    def is_wanted(self) -> bool:
        """Whatever the model will say of it."""
        return self.draft.kind == "policy" or concerns_watchlist(self.view, self.tickers)

    @property
    def may_pass(self) -> bool:
        return self.is_wanted or self.skimmed.may_be_public


def read_ahead(model: TextModel, memory: StoryMemory, arrivals: Sequence[Arrival]) -> None:
    """Reads together those that are no repeats. A reading depends on no other story."""
    fresh, seen = [], set[str]()
    for each in arrivals:
        marks = (*fingerprints_of(each.draft), headline_fingerprint(each.draft))
        if seen.isdisjoint(marks) and not any(map(memory.has_key, marks)):
            fresh.append(each)
        seen.update(marks)
    unread = [each for each in fresh if each.may_pass]
    readings = interpret(model, [each.skimmed for each in unread])
    for each, reading in zip(unread, readings, strict=True):
        each.reading = reading
