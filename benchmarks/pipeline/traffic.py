"""Sends stories to `news` on a schedule, and notes when each one's signal comes from `signals`."""

import asyncio
import datetime as dt
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import msgspec

from benchmarks.pipeline.figures import Receipt
from newsjury.errors import UserError
from newsjury.events.news import NewsItem
from newsjury.runtime.event_log.port import Outgoing, Reader
from newsjury.runtime.service.context import Context, together
from newsjury.runtime.service.lag import lag_of, pipeline_consumers

POLL_SECONDS = 1.0
STALL_SECONDS = 120


class _Metadata(msgspec.Struct):
    number: int


class _Story(msgspec.Struct):
    metadata: _Metadata


class _Result(msgspec.Struct):
    status: str


class _Signal(msgspec.Struct):
    """Only what is measured: this process shares the cores with the services."""

    item: _Story
    agents_breakdown: tuple[_Result, ...] = ()
    flags: tuple[str, ...] = ()


@dataclass
class Traffic:
    context: Context
    stories: Iterator[NewsItem]
    check: Callable[[], None]
    """Raises if a process has exited."""
    sent: int = 0
    started_at: float = 0
    """When the last run began, by `time.perf_counter`."""

    async def run(self, count: int, rate: float = float("inf")) -> list[Receipt]:
        """Open loop: a story is due at its time, however late the earlier ones' signals are.

        At an infinite rate all are due at once, which makes a backlog. Returns a receipt for each
        signal in order of arrival; a story that ingest drops as a repeat has none.
        """
        log, topics, first = self.context.log, self.context.topics, self.sent
        now = dt.datetime.now(dt.UTC)
        values = [
            story.model_copy(update={"published_at": now, "metadata": {"number": number}}).encode()
            for number, story in enumerate(islice(self.stories, count), first)
        ]
        self.sent += count
        receipts: dict[int, Receipt] = {}
        items_before = await self._count(topics.items)

        async def send() -> None:
            deliveries = []
            for index, value in enumerate(values):
                if (early := start + index / rate - time.perf_counter()) > 0:
                    await asyncio.sleep(early)
                deliveries.append(await log.send([Outgoing(topics.news, None, value)]))
            await asyncio.gather(*deliveries)

        async def receive(signals: Reader) -> None:
            heard_at = time.perf_counter()
            while time.perf_counter() - heard_at < STALL_SECONDS:
                records = await signals.poll(POLL_SECONDS)
                arrived = time.perf_counter()
                for record in records:
                    signal = msgspec.json.decode(record.value, type=_Signal)
                    number, heard_at = signal.item.metadata.number, arrived
                    timed_out = sum(r.status == "timed_out" for r in signal.agents_breakdown)
                    due, degraded = (number - first) / rate, "degraded" in signal.flags
                    receipt = Receipt(due, arrived - start, len(record.value), timed_out, degraded)
                    receipts.setdefault(number, receipt)
                if not records and await self._is_drained(items_before + len(receipts)):
                    return
            raise UserError(f"no signal came for {STALL_SECONDS} s")

        async with log.reader(await log.ends(await log.partitions(topics.signals))) as signals:
            await signals.poll(0.2)  # Connects, so that the first story does not pay for it.
            start = self.started_at = time.perf_counter()
            await together(send(), receive(signals))
        return list(receipts.values())

    async def _is_drained(self, signals: int) -> bool:
        """Whether ingest has been through every story, and each item has had its signal."""
        self.check()
        context = self.context
        ingest = next(each for each in pipeline_consumers(context) if each.name == "ingest")
        return (
            await self._count(context.topics.news) == self.sent
            and await lag_of(context.log, ingest) == 0
            and await self._count(context.topics.items) == signals
        )

    async def _count(self, topic: str) -> int:
        log = self.context.log
        return sum((await log.ends(await log.partitions(topic))).values())
