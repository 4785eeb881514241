"""A leader's typed state on a compacted topic of one partition."""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

import structlog
from pydantic import ValidationError

from newsjury.errors import describe
from newsjury.events.base import Event
from newsjury.runtime.event_log.port import Outgoing, Partition, Record, append
from newsjury.runtime.service.context import Context
from newsjury.runtime.state.fencing import EPOCH_HEADER, Fence, Lease, LeaseLostError
from newsjury.runtime.state.follower import Follower

E = TypeVar("E", bound=Event)

CLAIM_KEY = "roll-call"

logger = structlog.get_logger()


class Store:
    """Lasts for one term of one leader. `follow` must run beside whatever uses it."""

    def __init__(self, context: Context, service: str, topic: str, lease: Lease) -> None:
        self.service, self.lease = service, lease
        self.epoch = 0
        self.resigning = asyncio.Event()
        """Set at a stop or a rebalance. The leader may still finish and commit its work."""
        self.records: dict[str, Record] = {}
        """The last admitted record under each key, in the order of writing."""
        self.on_record: Callable[[Record], None] = lambda record: None
        """Is given each record that is added to `records`, also one that a user wrote."""
        self._topic, self._header = topic, EPOCH_HEADER + service
        self._fence = Fence()
        # The follower outlives the service's stop, so that the last commit is read back.
        unstopped = replace(context, stop=asyncio.Event())
        self._follower = Follower(unstopped, [Partition(topic, 0)], self._apply)
        self.follow = self._follower.follow
        self._changes: dict[str, bytes | None] = {}
        self._overwritten: set[str] = set()
        self._writing = asyncio.Lock()

    async def claim(self) -> None:
        """Restores the state, and fences every earlier leader."""
        await self._follower.catch_up()
        # Epochs follow the clock, so they keep rising when the topic is made anew.
        self.epoch = max(time.time_ns(), self._fence.epochs.get(self._header, 0) + 1)
        self.put(CLAIM_KEY, Event())
        await self.commit()

    def get(self, key: str, model: type[E]) -> E | None:
        """The committed value. None if there is none, or it cannot be read."""
        if record := self.records.get(key):
            try:
                return model.model_validate_json(record.value)
            except ValidationError as error:
                logger.warning("skipped a stored record", key=key, reason=describe(error))
        return None

    def values(self, prefix: str, model: type[E]) -> Iterator[E]:
        return filter(None, (self.get(k, model) for k in self.records if k.startswith(prefix)))

    def put(self, key: str, value: Event | None) -> None:
        """Stages a change for the next commit, after those staged before. None deletes the key."""
        self._changes.pop(key, None)
        self._changes[key] = value.encode() if value else None

    @property
    def has_changes(self) -> bool:
        return bool(self._changes)

    async def commit(self, outputs: Iterable[Outgoing] = ()) -> None:
        """Writes the outputs, then the staged changes, and returns once those are admitted.

        So a crash in between repeats outputs and loses none.
        """
        changes, self._changes = self._changes, {}
        async with self._writing:
            if outputs := list(outputs):
                await append(self.lease, outputs)
            await self._write(changes)

    async def repair(self) -> None:
        """Writes again what a former leader overwrote: compaction keeps a key's last record."""
        async with self._writing:
            good = {key: self.records.get(key) for key in self._overwritten}
            await self._write({key: each.value if each else None for key, each in good.items()})

    def stamped(self, record: Outgoing) -> Outgoing:
        """The record with this leader's epoch, for a topic whose readers keep a `Fence`."""
        return record._replace(headers=[(self._header, b"%d" % self.epoch)])

    async def _write(self, values: Mapping[str, bytes | None]) -> None:
        if values:
            records = (Outgoing(self._topic, key.encode(), value) for key, value in values.items())
            await append(self.lease, map(self.stamped, records))
            await self._follower.catch_up()

    async def _apply(self, record: Record) -> None:
        key, is_admitted = (record.key or b"").decode(errors="replace"), self._fence.admits(record)
        if self._fence.epochs.get(self._header, 0) > self.epoch > 0:
            raise LeaseLostError("another replica has claimed the state")
        if not is_admitted:
            logger.warning("ignored a former leader's write", key=key, offset=record.offset)
            self._overwritten.add(key)
            return
        self._overwritten.discard(key)
        self.records.pop(key, None)
        if record.value:
            self.records[key] = record
            self.on_record(record)
