"""Publishes what a poll found: facts before news, and nothing twice."""

import datetime as dt
from collections.abc import Iterable, Sequence

from newsjury.events.facts.base import END_OF_TIME, Fact
from newsjury.events.news import NewsItem
from newsjury.formats.importers.context import articles
from newsjury.formats.source import Source
from newsjury.market.snapshots import SnapshotView
from newsjury.market.watchlist import watchlist
from newsjury.runtime.context import Context
from newsjury.runtime.log import Outgoing, append
from newsjury.runtime.snapshots import SnapshotFollower, publish_facts
from newsjury_feeds import metrics
from newsjury_feeds.freshness import horizon, new_facts, story_key
from newsjury_feeds.poll import Poll

STORIES_IN_MEMORY = 100_000
STORIES_IN_A_CURSOR = 20_000
EARLIER_STORIES_IN_A_CURSOR = 200
"""Beside those of the latest reply, for a story that drops out of a feed and comes back."""


class Publisher:
    def __init__(self, context: Context, snapshots: SnapshotFollower) -> None:
        self._context = context
        self._snapshots = snapshots
        # One memory for all jobs, since a story comes under several tickers and from streams.
        self._seen: dict[str, None] = {}

    @property
    def known(self) -> SnapshotView:
        return self._snapshots.table.view(END_OF_TIME)

    def recall(self, keys: Iterable[str]) -> None:
        self._seen.update(dict.fromkeys(keys))
        if len(self._seen) > 2 * STORIES_IN_MEMORY:
            self._seen = dict.fromkeys(list(self._seen)[-STORIES_IN_MEMORY:])

    async def publish(self, poll: Poll, now: dt.datetime) -> bool:
        """Whether anything was new. It returns once the log has it all."""
        context, is_first = self._context, poll.cursor.started_at is None
        oldest = horizon(poll.cursor, poll.now, context.settings)
        old = [item for item in poll.news if item.published_at and item.published_at < oldest]
        recent = {
            story_key(item): item
            for item in poll.news
            if not item.published_at or item.published_at >= oldest
        }
        facts = new_facts(
            [*poll.facts, *(self._archived(old) if is_first else ())], self.known, now
        )
        news = [
            item
            for key, item in recent.items()
            # On a first poll there is no telling how old an undated story is.
            if key not in self._seen and (item.published_at or not is_first)
        ]
        news.sort(key=lambda item: item.published_at or now)
        self.recall(recent)
        if facts:
            await publish_facts(context.log, context.topics, facts)
            await self._snapshots.reach()
        if news:
            key = poll.feed.name.encode()
            await append(
                context.log, [Outgoing(context.topics.news, key, n.encode()) for n in news]
            )
        metrics.FACTS.labels(poll.feed.name).inc(len(facts))
        metrics.NEWS.labels(poll.feed.name).inc(len(news))
        poll.cursor = poll.cursor.model_copy(update={"seen": _kept(poll.cursor.seen, list(recent))})
        return bool(facts or news)

    def _archived(self, items: Sequence[NewsItem]) -> list[Fact]:
        """Old stories about watched companies, for the agents that look up earlier coverage."""
        lines = b"\n".join(item.encode() for item in items)
        watched = watchlist(self.known)
        found = articles.IMPORTER.read(Source("archive", lines, known=self.known))
        return [article for article in found if not watched or article.subject in watched]


def _kept(before: tuple[str, ...], latest: Sequence[str]) -> tuple[str, ...]:
    current = set(latest)
    if current <= set(before):
        return before
    earlier = [key for key in before if key not in current][-EARLIER_STORIES_IN_A_CURSOR:]
    return (*earlier, *latest[:STORIES_IN_A_CURSOR])
