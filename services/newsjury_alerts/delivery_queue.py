"""One destination's queue. Each has a courier of its own, so a dead one delays no other."""

import asyncio
import random
import time
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import structlog

from newsjury.runtime.event_log.port import Record
from newsjury.runtime.service.context import POLL_SECONDS, Context
from newsjury_alerts import metrics
from newsjury_alerts.alert import Alert
from newsjury_alerts.senders.base import DeliveryError, Sender
from newsjury_alerts.store import settle

MAX_WAITING = 5_000
MAX_BACK_OFF_SECONDS = 60
MAX_ASKED_SECONDS = 86_400
JITTER = 0.25
TRIES_IN_A_ROW = 5
"""Then the next alert has a turn, in case the destination fails on this one alone."""

logger = structlog.get_logger()


class _Waiting(NamedTuple):
    record: Record
    alert: Alert
    since: float


class DeliveryQueue:
    def __init__(self, context: Context, name: str, sender: Sender) -> None:
        self._context = context
        self._name = name
        self._sender = sender
        self._queue: dict[bytes | None, _Waiting] = {}
        self._woken = asyncio.Event()
        self._leaving = False
        self._next_attempt_at = 0.0
        self._failures = 0
        """In a row, and not counting rate limits that said how long to wait."""
        self._error: DeliveryError | None = None
        """Why the destination is failing; None while it works."""
        self._failed_at = 0.0
        metrics.PENDING.labels(name).set_function(lambda: len(self._queue))
        for outcome in metrics.OUTCOMES:
            metrics.ALERTS.labels(name, outcome)

    def add(self, record: Record, alert: Alert) -> None:
        self._queue.setdefault(record.key, _Waiting(record, alert, time.monotonic()))
        self._woken.set()

    def leave(self) -> None:
        """Ends `run` after the attempt that is under way. What waits stays on the topic."""
        self._leaving = True
        self._woken.set()

    async def run(self) -> None:
        try:
            while not self._leaving:
                self._woken.clear()
                wait = self._next_attempt_at - time.monotonic() if self._queue else POLL_SECONDS
                if hopeless := self._hopeless():
                    await self._give_up(*hopeless)
                elif wait <= 0:
                    turn = self._failures // TRIES_IN_A_ROW % len(self._queue)
                    await self._attempt(next(islice(self._queue.values(), turn, None)))
                else:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(min(wait, POLL_SECONDS)):
                            await self._woken.wait()
        finally:
            self._queue.clear()

    def _hopeless(self) -> tuple[_Waiting, str] | None:
        """The oldest alert and why it is to wait no longer, if so."""
        oldest, error = next(iter(self._queue.values()), None), self._error
        minutes = self._context.settings.alert_give_up_minutes
        if oldest is None:
            return None
        if len(self._queue) > MAX_WAITING:
            return oldest, f"more than {MAX_WAITING:,} alerts were waiting"
        if error and error.kind == "gone":
            return oldest, f"{error}; nothing more is sent there until the service restarts"
        # Only a failure during its own wait counts, so no alert is given up on old evidence.
        if error and oldest.since < min(self._failed_at, time.monotonic() - minutes * 60):
            return oldest, f"still failing after {minutes:g} minutes: {error}"
        return None

    async def _attempt(self, waiting: _Waiting) -> None:
        try:
            pause = await self._sender.send(waiting.alert)
        except DeliveryError as error:
            await self._failed(waiting, error)
            return
        self._error, self._failures = None, 0
        self._next_attempt_at = time.monotonic() + min(pause, MAX_ASKED_SECONDS)
        await settle(self._context, waiting.record)
        del self._queue[waiting.record.key]
        metrics.ALERTS.labels(self._name, "delivered").inc()
        seconds = time.time() - waiting.record.timestamp_ms / 1000
        metrics.SECONDS.labels(self._name).observe(max(seconds, 0))
        logger.info("alert delivered", destination=self._name, signal=waiting.alert.signal_id)

    async def _failed(self, waiting: _Waiting, error: DeliveryError) -> None:
        metrics.FAILURES.labels(self._name, error.kind).inc()
        wait = self._context.settings.alert_retry_seconds
        if error.kind == "refused":
            self._error, self._failures = None, 0
            await self._give_up(waiting, str(error))
        else:
            self._error, self._failed_at = error, time.monotonic()
            if not (error.kind == "rate_limited" and error.retry_after):
                wait = min(wait * 2 ** min(self._failures, 30), MAX_BACK_OFF_SECONDS)
                self._failures += 1
            logger.warning("delivery failed", destination=self._name, cause=str(error))
        asked = min(error.retry_after, MAX_ASKED_SECONDS)
        self._next_attempt_at = time.monotonic() + max(wait * random.uniform(1, 1 + JITTER), asked)

    async def _give_up(self, waiting: _Waiting, why: str) -> None:
        # Out of the queue first: the letter may be retried as soon as it is written.
        del self._queue[waiting.record.key]
        await settle(self._context, waiting.record, f"not delivered to {self._name}: {why}")
        metrics.ALERTS.labels(self._name, "dead_letter").inc()
