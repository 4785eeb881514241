"""One partition's work: feeds its join, publishes what closes, and tracks what is confirmed."""

import asyncio
import time
from collections import deque
from collections.abc import Sequence

import structlog
from pydantic import ValidationError

from newsjury.errors import describe
from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.runtime.event_log.port import Outgoing, Partition, Record
from newsjury.runtime.service.context import Context
from newsjury.runtime.state.repeats import Repeats
from newsjury_synthesizer import metrics
from newsjury_synthesizer.decoding import decode_result
from newsjury_synthesizer.join.deadlines import DeadlineTimer
from newsjury_synthesizer.join.liveness import Liveness
from newsjury_synthesizer.join.partition import Checkpoint, Closed, Join
from newsjury_synthesizer.outputs import make_signal, signal_records

logger = structlog.get_logger()


class Worker:
    def __init__(
        self, context: Context, number: int, start: Checkpoint, liveness: Liveness
    ) -> None:
        self._context = context
        self.items = Partition(context.topics.items, number)
        self.results = Partition(context.topics.results, number)
        self.join = Join(start)
        self.timer = DeadlineTimer(liveness)
        self._repeats = Repeats(context.log, start.items)
        self._item_records: dict[int, Record] = {}
        self._sent: deque[tuple[asyncio.Future[object], int | None]] = deque()
        """Each unconfirmed send, and the offset of the item whose outputs it holds, if any."""

    def position(self, partition: Partition) -> int:
        return self.join.next_item if partition == self.items else self.join.next_result

    async def read(self, records: Sequence[Record]) -> None:
        """Records of one topic, in order. Those that were read before are skipped."""
        for record in records:
            if record.offset >= self.position(record.partition):
                is_item = record.partition == self.items
                if closed := await (self._item(record) if is_item else self._result(record)):
                    await self._publish(closed)
        for reason, count in self.join.unused.items():
            metrics.UNUSED_RESULTS.labels(reason).inc(count)
        self.join.unused.clear()
        if self.timer.has_given_up:
            await self.append_deadlines()  # Otherwise every signal would wait for the next tick.

    async def append_deadlines(self) -> None:
        topic, number = self.results
        if due := self.timer.overdue(self.join, time.monotonic()):
            await self._send([Outgoing(topic, d.item_id.encode(), d.encode(), number) for d in due])

    def settle(self) -> None:
        """Confirms the items whose sends have finished. Raises if one failed."""
        while self._sent and self._sent[0][0].done():
            delivery, offset = self._sent[0]
            delivery.result()
            self._sent.popleft()
            if offset is not None:
                self.join.confirm(offset)

    async def flush(self) -> None:
        await asyncio.gather(*(delivery for delivery, _ in self._sent))
        self.settle()

    async def _item(self, record: Record) -> Closed | None:
        if await self._repeats.is_repeat(record):
            logger.warning("ignored an item that a former ingest repeated", offset=record.offset)
            self.join.read_item(record.offset, None)
            self.join.confirm(record.offset)
            return None
        try:
            item = Item.model_validate_json(record.value)
        except ValidationError as error:
            self.join.read_item(record.offset, None)
            await self._send([self._dead(record, f"not an item: {describe(error)}")], record.offset)
            return None
        self._item_records[record.offset] = record
        self.timer.saw_item(record.offset, item, time.monotonic())
        return self.join.read_item(record.offset, item)

    async def _result(self, record: Record) -> Closed | None:
        try:
            result = decode_result(record.value)
        except ValueError as error:
            cause = describe(error) if isinstance(error, ValidationError) else str(error)
            # The checkpoint does not wait for this record, so its dead letter is confirmed first.
            await (await self._context.log.send([self._dead(record, f"not a result: {cause}")]))
            return self.join.read_result(record.offset, None)
        if isinstance(result, AgentResult):
            self.timer.saw_result(result, time.monotonic())
        return self.join.read_result(record.offset, result)

    async def _publish(self, closed: Closed) -> None:
        self.timer.saw_closed(closed)
        record = self._item_records.pop(closed.offset)
        try:
            signal, value = make_signal(closed.item, closed.results)
            outputs = signal_records(self._context.topics, signal, value)
        except Exception as error:  # A fault in a rule must not become a crash loop.
            logger.exception("deciding failed", item=closed.item.id)
            outputs = [self._dead(record, f"deciding failed: {error!r}")]
        else:
            origin = closed.item.origin or record.origin
            metrics.count_signal(signal, arrived_at=origin.recorded_at.timestamp())
        await self._send(outputs, closed.offset)

    async def _send(self, outputs: list[Outgoing], item_offset: int | None = None) -> None:
        self._sent.append((await self._context.log.send(outputs), item_offset))

    def _dead(self, record: Record, reason: str) -> Outgoing:
        return self._context.dead_letter("synthesizer", record, reason)
