"""Keeps one polling loop running for each job that the settings and the watchlist call for."""

import asyncio
from collections.abc import Sequence

from newsjury.market.watchlist import watchlist
from newsjury.runtime.settings import Settings
from newsjury.runtime.state.store import Store
from newsjury_feeds.clock import Clock
from newsjury_feeds.feed import Feed, Job, Stage
from newsjury_feeds.gate import Gate
from newsjury_feeds.http import Web
from newsjury_feeds.poller import Poller
from newsjury_feeds.publisher import Publisher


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
        """Starts the loops whose turn has come, and ends those of pollers that have gone."""
        for poller in self._tasks.keys() - self.pollers.values():
            self._tasks.pop(poller).cancel()
        awaited = {(p.job.ticker, p.job.stage) for p in self.pollers.values() if p.is_awaited}
        for poller in self.pollers.values():
            if poller not in self._tasks and not _must_wait(poller.job, awaited):
                self._tasks[poller] = group.create_task(poller.run())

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


def _must_wait(job: Job, awaited: set[tuple[str | None, Stage]]) -> bool:
    """A job about no one ticker concerns them all."""
    if job.stage is Stage.CHATTER:
        return False
    if job.ticker is None:
        return any(stage < job.stage for _, stage in awaited)
    earlier = [stage for stage in Stage if stage < job.stage]
    return any((ticker, stage) in awaited for stage in earlier for ticker in (job.ticker, None))
