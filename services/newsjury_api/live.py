"""Follows the signals that arrive in the cache, for any number of readers.

Readers are only woken. Each fetches for itself, a few signals at a time, so a slow one holds
no queue here: it falls behind in the cache, and is told if the cache moves on without it.
"""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Literal, NamedTuple

from newsjury.runtime.cache.port import Arrival, CacheError
from newsjury.runtime.service.context import POLL_SECONDS, Context
from newsjury_api import metrics

BATCH = 10


class Notice(NamedTuple):
    name: Literal["ready", "reset", "unavailable"]
    event_id: int
    detail: str


class Live:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._changed = asyncio.Event()

    async def follow(self) -> None:
        """The API stays ready without Redis: it can still take news, and says what is wrong."""
        context, known = self._context, None
        while context.running:
            context.health.beat("api")
            try:
                latest = await context.cache.last_event_id()
                if latest == known:
                    await context.cache.wait(latest, POLL_SECONDS)
            except CacheError:
                latest = None
                await context.sleep(POLL_SECONDS)
            metrics.CACHE_UP.set(latest is not None)
            if latest != known:
                known = latest
                self._wake()
        self._wake()

    async def read(self, after: int) -> AsyncGenerator[Arrival | Notice]:
        """Every signal stored after the event id `after`, with a notice at each gap or outage."""
        cache, was_down = self._context.cache, False
        while self._context.running:
            changed = self._changed
            try:
                arrivals = await cache.arrivals(after, BATCH)
                if arrivals is None:
                    after = await cache.last_event_id()
            except CacheError as error:
                if not was_down:
                    yield Notice("unavailable", after, str(error))
                was_down = True
                # `follow` can miss a short outage, and then would not wake this reader.
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), 2 * POLL_SECONDS)
                continue
            if arrivals is None:
                yield Notice("reset", after, "signals may have been missed: list /v1/signals")
            elif was_down:
                yield Notice("ready", after, "the cache is back")
            was_down = False
            for arrival in arrivals or ():
                after = arrival.event_id
                yield arrival
            if arrivals is not None and len(arrivals) < BATCH:
                await changed.wait()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
