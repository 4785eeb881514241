"""Decides what becomes of each piece of news, and stamps the items that pass."""

import dataclasses
import datetime as dt
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from newsjury.events.base import Profile
from newsjury.events.item import Item
from newsjury.events.news import MAX_SUBJECTS, NewsItem
from newsjury.events.reading import Reading
from newsjury.events.result import LinkedTicker
from newsjury.events.roster import ROSTER, AgentSpec
from newsjury.market.snapshots.table import SnapshotTable, SnapshotView
from newsjury.market.track_record import ledger_weights, plan_record
from newsjury.reading.extractor import EventExtractor
from newsjury.reading.model.classifier import TextModel
from newsjury.reading.reader import DEFAULT_EXTRACTOR, interpret
from newsjury.reading.taxonomy import PUBLIC_TYPES
from newsjury.stories import duplicates
from newsjury.stories.clustering import place
from newsjury.stories.fingerprints import fingerprints_of
from newsjury.stories.memory import StoryMemory
from newsjury.stories.story_record import StoryRecord, story_record
from newsjury.stories.validation import rejection, review_tickers
from newsjury_ingest.intake import record
from newsjury_ingest.intake.arrival import Arrival, read_ahead
from newsjury_ingest.intake.subjects import card_effects, effects_of, subject_of

Dated = tuple[NewsItem, dt.datetime]
"""A story and its `as_of`."""


class Dropped(NamedTuple):
    outcome: Literal["filtered", "duplicate", "dead_letter"]
    reason: str


Admission = Callable[[], Item | Dropped]


class Intake:
    def __init__(
        self,
        table: SnapshotTable,
        model: TextModel,
        agent_specs: Sequence[AgentSpec] = ROSTER,
        profile: Profile = "moderate",
        memory_size: int = 50_000,
        extractor: EventExtractor = DEFAULT_EXTRACTOR,
    ) -> None:
        self._table = table
        self._model = model
        self._extractor = extractor
        self._agent_specs = tuple(agent_specs)
        self._agents = tuple(spec.agent_id for spec in agent_specs)
        self._profile = profile
        self._memory = StoryMemory(memory_size)

    def admit(self, news: NewsItem, as_of: dt.datetime) -> Item | Dropped:
        """The item for this news, which is then remembered, or why there is none."""
        return self.admit_all([(news, as_of)])[0]

    def admit_all(self, stories: Sequence[Dated]) -> list[Item | Dropped]:
        """Gives the same outcomes as `admit`, and is faster, since the model reads in batches."""
        return [admit() for admit in self.prepare(stories)]

    def prepare(self, stories: Sequence[Dated]) -> list[Admission]:
        """Reads the stories and remembers none. Each call, made in order, then admits one."""
        arrivals = [self._arrival(*each) for each in stories]
        unread = [e for e in arrivals if isinstance(e, Arrival) and e.draft.kind != "review"]
        read_ahead(self._model, self._memory, unread)
        return [partial(self._outcome, each) for each in arrivals]

    def remember(self, item: Item) -> None:
        """Takes in an item that was issued earlier. Repeats and order make no difference."""
        if item.reading and item.id not in self._memory:
            self._memory.add(story_record(item, item.reading, fingerprints_of(item)))

    def _arrival(self, news: NewsItem, as_of: dt.datetime) -> Arrival | Dropped:
        as_of = as_of.astimezone(dt.UTC) if as_of.tzinfo else as_of.replace(tzinfo=dt.UTC)
        if reason := rejection(news, as_of):
            return Dropped("dead_letter", reason)
        view = self._table.view(as_of)
        weights = ledger_weights(view)
        draft = Item(
            **record.own_fields(news, as_of),
            expected=self._agent_specs,
            profile=(news.profile if news.kind == "review" else None) or self._profile,
            ledger_weights={name: weights[name] for name in self._agents if name in weights},
            plan_record=plan_record(view),
            versions={"model": self._model.version},
        )
        return Arrival(view, news, draft, fingerprints_of(draft), self._extractor)

    def _review(self, view: SnapshotView, draft: Item, news: NewsItem) -> Item:
        tickers = review_tickers(news.tickers)
        effects = (LinkedTicker(ticker=ticker, impact_score=0, direction=0) for ticker in tickers)
        subjects = tuple(subject_of(view, self._memory, effect, 1.0) for effect in effects)
        return draft.model_copy(update={"subjects": subjects})

    def _outcome(self, arrival: Arrival | Dropped) -> Item | Dropped:
        """The checks run from the cheapest to the costliest, and the model runs last."""
        if isinstance(arrival, Dropped):
            return arrival
        draft, prints = arrival.draft, arrival.fingerprints
        if draft.kind == "review":
            return self._review(arrival.view, draft, arrival.news)
        if draft.id in self._memory:
            return Dropped("duplicate", f"item {draft.id} was already issued")
        earlier, is_revision = duplicates.by_address(self._memory, draft, prints)
        if earlier and not is_revision:
            return Dropped("duplicate", f"same source id or URL as item {earlier.id}")

        tickers = arrival.tickers
        if not arrival.may_pass:
            return _unwatched(tickers)
        if not earlier and (same := duplicates.by_headline(self._memory, draft, prints, tickers)):
            return Dropped("duplicate", f"same headline as item {same.id}")

        reading = arrival.reading or interpret(self._model, [arrival.skimmed])[0]
        if not (arrival.is_wanted or reading.signal_type in PUBLIC_TYPES):
            return _unwatched(tickers)
        return self._placed(arrival, reading, revises=earlier)

    def _placed(self, arrival: Arrival, reading: Reading, revises: StoryRecord | None) -> Item:
        view, effects = arrival.view, effects_of(arrival.view, reading)
        item = arrival.draft.model_copy(update={"reading": reading, "effects": effects})
        new_record = story_record(item, reading, arrival.fingerprints)
        story_id, novelty, is_copy = place(self._memory, new_record, revises)
        relevance = {each.ticker: each.relevance for each in reading.mentions if each.impact}
        flags = {
            "revision": revises,
            "copy": is_copy,
            "subjects_cut": len(relevance) > MAX_SUBJECTS,
        }
        subjects = tuple(
            subject_of(view, self._memory, each, relevance.get(each.ticker, each.impact_score))
            for each in card_effects(view, effects)[:MAX_SUBJECTS]
        )
        self._memory.add(dataclasses.replace(new_record, story_id=story_id, is_copy=is_copy))
        return item.model_copy(
            update={
                "story_id": story_id,
                "novelty": novelty,
                "subjects": subjects,
                "flags": (*item.flags, *reading.flags, *(f for f, on in flags.items() if on)),
            }
        )


def _unwatched(tickers: set[str]) -> Dropped:
    if not tickers:
        return Dropped("filtered", "about no known company, and no macro or policy news")
    return Dropped(
        "filtered", f"not watched, nor linked to a watched company: {', '.join(sorted(tickers))}"
    )
