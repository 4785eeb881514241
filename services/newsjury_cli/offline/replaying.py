"""What the commands that run the pipeline on files share."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Protocol

from newsjury.events.facts.base import END_OF_TIME, Fact
from newsjury.events.news import NewsItem
from newsjury.market.coverage import price_basis_notices
from newsjury.market.watchlist import replacement
from newsjury.runtime.settings import Settings
from newsjury_cli.console import count_of, progress, say
from newsjury_cli.inputs.files import time_of
from newsjury_cli.stack.watching import mention_unknown
from newsjury_embedded.replay import Decided, Replay
from newsjury_ingest.intake import Dropped


class Pipeline(Protocol):
    def process(self, news: NewsItem, as_of: datetime) -> Decided | Dropped: ...


def say_notices(pipeline: Replay) -> None:
    """What a language model, if there is one, did during the run."""
    for notice in pipeline.notices():
        say(notice)


def loaded_pipeline(settings: Settings, facts: Iterable[Fact]) -> Replay:
    pipeline = Replay(settings, facts)
    pipeline.load(replacement((), settings.watch))
    view = pipeline.table.view(END_OF_TIME)
    mention_unknown(view, settings.watch)
    for notice in price_basis_notices(view):
        say(notice)
    if settings.external_agents:
        say(f"External agents take no part without Kafka: {', '.join(settings.external_agents)}")
    return pipeline


def replayed(pipeline: Pipeline, stories: Sequence[NewsItem]) -> Iterator[Decided]:
    """The signals of dated stories in time order. Says at the end what became of the rest."""
    outcomes: Counter[str] = Counter()
    with progress("Replaying") as update:
        for done, news in enumerate(stories):
            update(done, len(stories))
            as_of = time_of(news)
            assert as_of
            outcome = pipeline.process(news, as_of)
            if isinstance(outcome, Decided):
                outcomes["signal"] += 1
                yield outcome
                continue
            outcomes[outcome.outcome] += 1
            if outcome.outcome == "dead_letter":
                say(f"refused {news.headline[:60]!r}: {outcome.reason}")
    say(
        f"{count_of(len(stories), 'story')}: {count_of(outcomes['signal'], 'signal')}, "
        f"{outcomes['filtered']:,} filtered, {count_of(outcomes['duplicate'], 'duplicate')}, "
        f"{outcomes['dead_letter']:,} refused."
    )
