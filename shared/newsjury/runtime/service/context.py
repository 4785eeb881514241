"""A service's context: its settings, Kafka, the cache, its health and its stop event."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import structlog

from newsjury.events.dead_letter import DeadLetter
from newsjury.runtime.cache.port import Cache
from newsjury.runtime.event_log.port import Log, Outgoing, Record
from newsjury.runtime.event_log.topics import Topics
from newsjury.runtime.service import metrics
from newsjury.runtime.service.health import Health
from newsjury.runtime.settings import Settings

POLL_SECONDS = 0.5
"""Seconds that an idle loop waits before it checks whether the service is stopping."""

MAX_KEY_BYTES = 1_000

logger = structlog.get_logger()


@dataclass(frozen=True)
class Context:
    settings: Settings
    log: Log
    cache: Cache
    health: Health = field(default_factory=Health)
    stop: asyncio.Event = field(default_factory=asyncio.Event)

    @cached_property
    def topics(self) -> Topics:
        return Topics.of(self.settings)

    @property
    def running(self) -> bool:
        return not self.stop.is_set()

    async def sleep(self, seconds: float) -> None:
        """Sleeps, and wakes early when the service is told to stop."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.stop.wait()

    def dead_letter(self, service: str, record: Record, reason: str) -> Outgoing:
        """Counts and logs a record that cannot be used. The caller sends the dead letter."""
        letter = DeadLetter.of(record.value, service=service, reason=reason, origin=record.origin)
        metrics.DEAD_LETTERS.labels(service).inc()
        logger.warning("dead letter", reason=letter.reason, **letter.origin.model_dump(mode="json"))
        key = record.key[:MAX_KEY_BYTES] if record.key else None
        return Outgoing(self.topics.dead_letters, key, letter.encode())


@asynccontextmanager
async def task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """A TaskGroup that raises its first error unwrapped, so that `except UserError` works."""
    try:
        async with asyncio.TaskGroup() as group:
            yield group
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from failures.exceptions[0].__cause__


async def together(*loops: Coroutine[Any, Any, object]) -> None:
    """Runs loops until all have ended. The first error cancels the rest and is raised."""
    async with task_group() as group:
        for loop in loops:
            group.create_task(loop)
