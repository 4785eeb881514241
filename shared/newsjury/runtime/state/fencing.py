"""Keeps a process that lost its partitions, during a pause or a network fault, from acting.

A lease stops it before each effect. The one write that may have passed that check carries its
leader's epoch, by which every reader knows it for a stale one.
"""

import asyncio
from collections.abc import Iterable

from newsjury.runtime.event_log.port import Log, LogError, Member, Outgoing, Record

EPOCH_HEADER = "epoch/"
"""Followed by the name of the service that wrote the record."""


class LeaseLostError(LogError):
    """Another replica may own the work now. All state in memory is out of date."""


class Lease:
    """The right to act for the partitions that a group member has now, and a producer for it."""

    def __init__(self, log: Log, member: Member) -> None:
        self._log = log
        self._member = member
        self._generation = member.generation

    async def check(self) -> None:
        """Comes directly before each effect outside Kafka."""
        if not await self._member.holds(self._generation):
            raise LeaseLostError("the consumer group has given this replica's work to another")

    async def send(self, records: Iterable[Outgoing]) -> asyncio.Future[object]:
        await self.check()
        return await self._log.send(records)


class Fence:
    """Sees one partition's records in order, and tells which came from a replaced leader."""

    def __init__(self) -> None:
        self.epochs: dict[str, int] = {}
        """The highest epoch so far, by header."""

    def admits(self, record: Record) -> bool:
        """A record without an epoch, such as a user's, is always admitted."""
        for name, value in record.headers:
            if name.startswith(EPOCH_HEADER) and value and value[:20].isdigit():
                if (epoch := int(value[:20])) < self.epochs.get(name, 0):
                    return False
                self.epochs[name] = epoch
        return True
