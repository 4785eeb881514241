"""Which replica polls. The order of the `cursors` topic decides, so all replicas agree.

The holder renews its lease by writing it again. A standby that has read no renewal for a while
claims the next term, and the first claim of a term wins. A holder that could not renew in time
makes no request, so it has stopped before anyone takes over.
"""

import asyncio
import time
import uuid
from contextlib import suppress

from pydantic import ValidationError

from newsjury.events.base import Event
from newsjury.runtime.context import POLL_SECONDS, Context
from newsjury.runtime.log import Outgoing, Partition, Reader, Record, append

KEY = b"lease"
RENEW_SECONDS = 5.0
VALID_SECONDS = 15.0
TAKE_OVER_SECONDS = 20.0


class Claim(Event):
    holder: str = ""
    """Empty once it has been given back."""
    term: int = 0


class Lease:
    def __init__(self, context: Context, reader: Reader, partition: Partition) -> None:
        """`reader` is at the partition's start."""
        self.records: dict[bytes, bytes] = {}
        """The latest value of every other key, as of the last look at the topic."""
        self._context = context
        self._reader = reader
        self._partition = partition
        self._position = 0
        self._name = uuid.uuid4().hex
        self._claim = Claim()
        self._heard_at = time.monotonic()
        self._valid_until = 0.0

    async def acquire(self) -> bool:
        """Waits as a standby. False if the service is told to stop first."""
        while self._context.running:
            await self._catch_up()
            is_free = not self._claim.holder
            is_abandoned = time.monotonic() - self._heard_at > TAKE_OVER_SECONDS
            if (is_free or is_abandoned) and await self._write(self._name, self._claim.term + 1):
                return True
            await self._context.sleep(RENEW_SECONDS / 5)
        return False

    async def keep(self) -> None:
        """Returns when the lease is lost or the service is told to stop."""
        while self._context.running:
            await self._context.sleep(RENEW_SECONDS)
            await self._catch_up()
            if not (self._is_ours and await self._write(self._name, self._claim.term)):
                return

    @property
    def is_valid(self) -> bool:
        return self._is_ours and time.monotonic() < self._valid_until

    async def valid(self) -> None:
        """Holds the caller back while a renewal is overdue."""
        while not self.is_valid:  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)

    async def release(self) -> None:
        if self._is_ours:
            await self._write("", self._claim.term + 1)

    @property
    def _is_ours(self) -> bool:
        return self._claim.holder == self._name

    async def _write(self, holder: str, term: int) -> bool:
        context, began = self._context, time.monotonic()
        value = Claim(holder=holder, term=term).encode()
        await append(context.log, [Outgoing(context.topics.cursors, KEY, value)])
        await self._catch_up()
        self._valid_until = began + VALID_SECONDS
        return self._is_ours

    async def _catch_up(self) -> None:
        log, partition = self._context.log, self._partition
        end = (await log.ends([partition]))[partition]
        if not self._position:
            self._position = (await log.starts([partition]))[partition]
        while self._position < end:
            for record in await self._reader.poll(POLL_SECONDS):
                self._take(record)
        self._context.health.beat("feeds")

    def _take(self, record: Record) -> None:
        self._position = record.offset + 1
        if record.key != KEY:
            self.records[record.key or b""] = record.value
            return
        with suppress(ValidationError):
            claim = Claim.model_validate_json(record.value)
            if claim.term > self._claim.term or claim == self._claim:
                self._claim, self._heard_at = claim, time.monotonic()
