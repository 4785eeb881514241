"""Keeps one polling loop running for each job that the settings and the watchlist call for."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from newsjury.market.watchlist import watchlist
from newsjury.runtime.settings import Settings
from newsjury_feeds.clock import Clock
from newsjury_feeds.cursors import Store
from newsjury_feeds.feed import Feed, Job, Stage
from newsjury_feeds.gate import Gate
from newsjury_feeds.http import Web
from newsjury_feeds.poller import Poller
from newsjury_feeds.publisher import Publisher

BACKFILL_PATIENCE_SECONDS = 120
"""How long news waits for market data, so that a slow provider cannot hold it back for good."""


class Schedule:
    def __init__(
        self,
        feeds: Sequence[Feed],
        settings: Settings,
        store: Store,
        web: Web,
        publisher: Publisher,
        clock: Clock,
    ) -> None:
        self.pollers: dict[tuple[str, str], Poller] = {}
        """By the names of the source and the job."""
        self._feeds, self._settings, self._store = feeds, settings, store
        self._web, self._publisher, self._clock = web, publisher, clock
        self._gates: dict[tuple[str, str], Gate] = {}
        self._tasks: dict[Poller, asyncio.Task[None]] = {}
        self._watched: frozenset[str] | None = None

    def plan(self) -> None:
        """Brings `pollers` in line with the watchlist."""
        watched = watchlist(self._publisher.known)
        if watched != self._watched:
            self._watched = watched
            self.pollers = {
                (feed.name, job.name): self.pollers.get((feed.name, job.name))
                or self._new(feed, job)
                for feed in self._feeds
                for job in feed.jobs(self._settings, sorted(watched))
            }

    def start(self, group: asyncio.TaskGroup) -> None:
        """Starts the loops of new pollers, and ends those of pollers that have gone."""
        for poller in self._tasks.keys() - self.pollers.values():
            self._tasks.pop(poller).cancel()
        for poller in self.pollers.values():
            if poller not in self._tasks:
                self._tasks[poller] = group.create_task(self._run(poller))

    def _new(self, feed: Feed, job: Job) -> Poller:
        if (feed.name, job.host) not in self._gates:
            gate = Gate(feed, job.host, self._settings, self._store, self._clock)
            self._gates[feed.name, job.host] = gate
        return Poller(
            feed,
            job,
            self._gates[feed.name, job.host],
            settings=self._settings,
            store=self._store,
            web=self._web,
            publisher=self._publisher,
            clock=self._clock,
        )

    async def _run(self, poller: Poller) -> None:
        earlier = [other for other in self.pollers.values() if _comes_before(other.job, poller.job)]
        with suppress(TimeoutError):
            async with asyncio.timeout(BACKFILL_PATIENCE_SECONDS):
                for other in earlier:
                    await other.caught_up.wait()
        while True:
            await poller.step()


def _comes_before(first: Job, second: Job) -> bool:
    is_related = first.ticker == second.ticker or None in (first.ticker, second.ticker)
    return first.stage < second.stage < Stage.CHATTER and is_related
