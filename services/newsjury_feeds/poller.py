"""The polling loop that every job runs."""

import datetime as dt

import structlog
from pydantic import ValidationError

from newsjury.errors import UserError, describe
from newsjury.formats.files.replies import ProviderError
from newsjury.runtime.event_log.port import LogError
from newsjury.runtime.settings import Settings
from newsjury.runtime.state.store import Store
from newsjury_feeds import metrics
from newsjury_feeds.clock import Clock
from newsjury_feeds.cursors import Cursor
from newsjury_feeds.errors import OF_THE_PROVIDER, FeedError, retry_delay
from newsjury_feeds.feed import Feed, Job
from newsjury_feeds.gate import Gate
from newsjury_feeds.http import Web
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import MINUTE
from newsjury_feeds.publisher import Publisher

STORE_INTERVAL = 15 * MINUTE
"""The cursor of a poll that found nothing is stored only about this often."""
MAX_BACKFILL = 2 * MINUTE
"""The longest that a ticker's first news waits for its market data."""
ERROR_CHARS = 300
_TIMES = {"polled_at", "due_at"}

logger = structlog.get_logger()


class Poller:
    def __init__(
        self,
        feed: Feed,
        job: Job,
        gate: Gate,
        *,
        settings: Settings,
        store: Store,
        web: Web,
        publisher: Publisher,
        clock: Clock,
    ) -> None:
        self.feed, self.job, self.gate = feed, job, gate
        self._settings, self._store, self._web = settings, store, web
        self._publisher, self._clock = publisher, clock
        self._key = f"cursor/{feed.name}/{job.name}"
        self._log = logger.bind(source=feed.name, job=job.name)
        seconds = settings.feed_seconds.get(feed.name)
        self._interval = dt.timedelta(seconds=seconds) if seconds else job.every
        self.cursor = self._stored = store.get(self._key, Cursor) or Cursor()
        publisher.recall(self.cursor.seen)
        if self.cursor.failures:  # A restart may have mended a setting, so poll at once.
            self.cursor = self.cursor.model_copy(update={"due_at": None})
        is_due = not self.cursor.due_at or self.cursor.due_at <= clock.now()
        self._awaited_until = clock.now() + MAX_BACKFILL if is_due else None

    @property
    def is_awaited(self) -> bool:
        """Whether jobs of later stages should wait for its first poll."""
        in_time = self._awaited_until is not None and self._clock.now() < self._awaited_until
        return in_time and not self.gate.is_paused

    async def run(self) -> None:
        while True:
            await self.step()

    async def step(self) -> None:
        """Waits until the job is due, and polls. Only a failure of the log is raised."""
        await self._clock.until(self.cursor.due_at)
        async with self.gate.turn():
            poll = Poll(
                feed=self.feed,
                job_name=self.job.name,
                job_ticker=self.job.ticker,
                settings=self._settings,
                now=self._clock.now(),
                cursor=self.cursor,
                known=self._publisher.known,
                gate=self.gate,
                web=self._web,
                deliver=self._deliver_so_far,
            )
            try:
                await self.job.fetch(poll)
                await self._deliver(poll)
            except LogError:
                raise
            except Exception as error:
                await self._fail(_as_feed_error(error))

    async def _deliver_so_far(self, poll: Poll) -> None:
        poll.now = self._clock.now()
        await self._deliver(poll)

    async def _deliver(self, poll: Poll) -> None:
        """The cursor moves only after the log has confirmed the data."""
        now = self._clock.now()
        has_brought = await self._publisher.publish(poll, now)
        if self.cursor.failures:
            self._log.info("feed recovered")
        self.gate.succeeded()
        changes = {
            "started_at": poll.cursor.started_at or poll.now,
            "polled_at": poll.now,
            "item_at": now if has_brought else poll.cursor.item_at,
            "due_at": poll.again_at or now + self._interval,
            "failures": 0,
            "error": "",
        }
        poll.cursor, poll.news, poll.facts = poll.cursor.model_copy(update=changes), [], []
        await self._advance(poll.cursor)

    async def _fail(self, error: FeedError) -> None:
        failures = self.cursor.failures + 1
        cause = self._web.secrets.out_of_message(str(error))[:ERROR_CHARS]
        cause = cause.encode(errors="replace").decode()  # JSON allows half a surrogate pair.
        wait = retry_delay(error, failures, self._interval)
        if self.feed.daily_cap and error.kind not in (*OF_THE_PROVIDER, "daily_cap"):
            wait = max(wait, self._interval)  # The same answer would be paid for again.
        metrics.ERRORS.labels(self.feed.name, error.kind).inc()
        seconds = round(wait.total_seconds())
        self._log.warning("feed failed", kind=error.kind, cause=cause, retry_in_seconds=seconds)
        await self.gate.failed(error, self._interval)
        changes = {"failures": failures, "error": cause, "due_at": self._clock.now() + wait}
        await self._advance(self.cursor.model_copy(update=changes))

    async def _advance(self, cursor: Cursor) -> None:
        stored = self._stored
        is_quiet = cursor.model_dump(exclude=_TIMES) == stored.model_dump(exclude=_TIMES)
        is_soon = (
            cursor.due_at and stored.polled_at and cursor.due_at < stored.polled_at + STORE_INTERVAL
        )
        if not (is_quiet and is_soon):
            self._store.put(self._key, cursor)
            await self._store.commit()
            self._stored = cursor
        self.cursor = cursor
        self._awaited_until = None


def _as_feed_error(error: Exception) -> FeedError:
    match error:
        case FeedError():
            return error
        case ProviderError():
            return FeedError("error_reply", str(error))
        case UserError():
            return FeedError("malformed", str(error))
        case ValidationError():
            return FeedError("malformed", describe(error))
        case AttributeError() | LookupError() | TypeError() | ValueError() | RecursionError():
            # JSON can hold anything in any place.
            return FeedError("malformed", f"the reply is not laid out as expected ({error!r})")
    return FeedError("internal", repr(error))
