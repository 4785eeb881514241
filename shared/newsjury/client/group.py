"""Reading signals as a member of a consumer group, without repeats even across restarts."""

import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from newsjury.events.signal import Signal
from newsjury.runtime.event_log.port import Log, Member, Partition, Record
from newsjury.runtime.event_log.scan import scan
from newsjury.runtime.signals import MIN_WAIT_SECONDS, SeenSignals


@asynccontextmanager
async def resume_signals(
    log: Log, topic: str, group: str, idle: float, look_back: int
) -> AsyncIterator[AsyncIterator[Signal]]:
    """`look_back` is the most records that can lie between a signal and its duplicate."""
    stack = AsyncExitStack()
    member = await stack.enter_async_context(log.member(topic, group))
    signals = _Resumed(log, member, idle, look_back)
    try:
        yield signals
        signals.mark_handled()
    finally:
        # Closed as on success, so that what was handled before an error is committed too.
        await stack.aclose()


class _Resumed:
    def __init__(self, log: Log, member: Member, idle: float, look_back: int) -> None:
        self._log = log
        self._member = member
        self._idle = idle
        self._look_back = look_back
        self._seen = SeenSignals()
        self._next_offsets: dict[Partition, int] = {}
        self._unread: Record | None = None
        """A record that was polled but not returned, as when the caller's timeout ends the wait."""

    def __aiter__(self) -> "_Resumed":
        return self

    async def __anext__(self) -> Signal:
        last_record_at = time.monotonic()
        while True:
            self.mark_handled()
            if self._unread is None:
                # One at a time, since a member commits all that it has polled.
                self._unread = next(iter(await self._member.poll(MIN_WAIT_SECONDS, limit=1)), None)
            if self._unread:
                signal, self._unread = await self._first_copy(self._unread), None
                if signal:
                    return signal
            elif self._member.generation > 0:
                if time.monotonic() - last_record_at >= self._idle:
                    raise StopAsyncIteration
                continue
            last_record_at = time.monotonic()

    def mark_handled(self) -> None:
        if self._unread is None:
            self._member.done()

    async def _first_copy(self, record: Record) -> Signal | None:
        if self._next_offsets.get(record.partition) != record.offset:
            await self._mark_earlier_as_seen(record)
        self._next_offsets[record.partition] = record.offset + 1
        return self._seen.first_copy(record)

    async def _mark_earlier_as_seen(self, record: Record) -> None:
        """Marks the signals before this record as seen. Duplicates are in the same partition."""
        partition = record.partition
        oldest = (await self._log.starts([partition]))[partition]
        start = max(oldest, record.offset - self._look_back)
        async for earlier in scan(self._log, {partition: start}, {partition: record.offset}):
            for each in earlier:
                self._seen.remember(each.key or b"")
