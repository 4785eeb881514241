"""Sends what a busy loop makes, and lets the rest of the process run meanwhile."""

import asyncio
import time
from collections.abc import Iterable

from newsjury.runtime.event_log.port import Outgoing, Producer

TURN_SECONDS = 0.005
"""Records are collected for this long, as a request for each would cost more than most work."""


class Outbox:
    """For one batch of work. Records go out in order, at the end of each turn."""

    def __init__(self, producer: Producer) -> None:
        self._producer = producer
        self._records: list[Outgoing] = []
        self._deliveries: list[asyncio.Future[object]] = []
        self._turn_ends_at = time.monotonic() + TURN_SECONDS

    async def add(self, records: Iterable[Outgoing]) -> None:
        """Call after each piece of work, even one that made no record."""
        self._records += records
        if time.monotonic() >= self._turn_ends_at:
            await self._send()
            await asyncio.sleep(0)  # Heartbeats and the process's other loops.
            self._turn_ends_at = time.monotonic() + TURN_SECONDS

    async def confirm(self) -> None:
        """Waits until the log has all that was added."""
        await self._send()
        deliveries, self._deliveries = self._deliveries, []
        await asyncio.gather(*deliveries)

    async def _send(self) -> None:
        if self._records:
            records, self._records = self._records, []
            self._deliveries.append(await self._producer.send(records))
