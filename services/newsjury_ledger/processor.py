"""One step of the ledger: what is written, and in which order.

1. The entries that changed, then the progress on `signals`.
2. The tallies that follow from those entries, to `snapshots`.
3. The last forgotten session, then the deletion of its entries.

A crash between any two is safe. Signals that are read again change no entry, and tallies are
counted afresh from the entries at every start.
"""

import datetime as dt
import time
from collections.abc import Sequence
from functools import cache

import structlog
from msgspec import DecodeError

from newsjury.events.facts.control import Tally
from newsjury.market.snapshots.table import SnapshotView
from newsjury.market.track_record import agent_records
from newsjury.runtime.event_log.port import Outgoing, Partition, Record, append
from newsjury.runtime.service.context import Context
from newsjury.runtime.snapshots import SnapshotFollower, publish_facts
from newsjury_ledger import metrics
from newsjury_ledger.book import Book
from newsjury_ledger.outline import decode_outline
from newsjury_ledger.store import PROGRESS_KEY, Progress, deleting, restore, saving

RESOLVE_SECONDS = 2.0
MAX_POSTPONEMENTS = 15
"""Resolving waits while facts are being loaded, since the benchmark may be among them."""

logger = structlog.get_logger()


class Processor:
    def __init__(
        self,
        context: Context,
        snapshots: SnapshotFollower,
        book: Book,
        offsets: dict[Partition, int],
    ) -> None:
        self.book = book
        self.offsets = offsets
        self._context = context
        self._topic = context.topics.ledger
        self._snapshots = snapshots
        self._saved_offsets = dict(offsets)
        self._looked_at = time.monotonic()
        self._position = snapshots.position
        self._postponements = 0

    @classmethod
    async def restored(cls, context: Context, snapshots: SnapshotFollower) -> "Processor":
        entries, progress = await restore(context)
        starts = await context.log.starts(await context.log.partitions(context.topics.signals))
        offsets = {p: max(start, progress.offsets.get(p.number, 0)) for p, start in starts.items()}
        return cls(context, snapshots, Book(entries, progress.forgotten_until), offsets)

    async def step(self, records: Sequence[Record]) -> None:
        await self._write([output for record in records for output in self._take(record)])
        self.offsets.update((record.partition, record.offset + 1) for record in records)
        if time.monotonic() - self._looked_at < RESOLVE_SECONDS:
            return
        if self.offsets != self._saved_offsets:
            await self._write([self._progress()])
        if await self._snapshots.reach() and not self._postpones():
            await self._resolve()
            await self._forget()
        await self._measure()
        self._looked_at = time.monotonic()

    def _take(self, record: Record) -> list[Outgoing]:
        try:
            changed = self.book.record(decode_outline(record.value))
        except DecodeError as error:
            return [self._context.dead_letter("ledger", record, f"no signal: {error}")]
        except Exception as error:  # A fault in a rule must not become a crash loop.
            logger.exception("recording failed", offset=record.offset)
            return [self._context.dead_letter("ledger", record, f"recording failed: {error!r}")]
        return [saving(self._topic, entry) for entry in changed]

    def _postpones(self) -> bool:
        loading = self._position != self._snapshots.position
        self._position = self._snapshots.position
        waits = loading and self._postponements < MAX_POSTPONEMENTS
        self._postponements = self._postponements + 1 if waits else 0
        return waits

    async def _resolve(self) -> None:
        view = self._now()
        await self._write([saving(self._topic, entry) for entry in self.book.resolve(view)])
        tallies = _unpublished(view, self.book.new_tallies())
        await publish_facts(self._context.log, self._context.topics, tallies)

    async def _forget(self) -> None:
        if dropped := self.book.forget():
            logger.warning("the ledger is full", forgotten_until=str(self.book.forgotten_until))
            await self._write([self._progress(), *(deleting(self._topic, e) for e in dropped)])

    async def _measure(self) -> None:
        ends = await self._context.log.ends(list(self.offsets))
        metrics.LAG.set(sum(max(end - self.offsets[p], 0) for p, end in ends.items()))
        metrics.ENTRIES.labels("open").set(self.book.open_entries)
        metrics.ENTRIES.labels("resolved").set(len(self.book) - self.book.open_entries)
        seated = {spec.agent_id for spec in self._context.settings.agent_specs}
        for record in agent_records(self._now()):
            if record.agent_id in seated:
                metrics.WEIGHT.labels(record.agent_id).set(record.weight)
                metrics.CALLS.labels(record.agent_id).set(record.calls)
                metrics.HITS.labels(record.agent_id).set(record.hits)

    def _progress(self) -> Outgoing:
        self._saved_offsets = dict(self.offsets)
        progress = Progress(
            offsets={partition.number: offset for partition, offset in self.offsets.items()},
            forgotten_until=self.book.forgotten_until,
        )
        return Outgoing(self._topic, PROGRESS_KEY, progress.encode())

    def _now(self) -> SnapshotView:
        return self._snapshots.table.view(dt.datetime.now(dt.UTC))

    async def _write(self, records: list[Outgoing]) -> None:
        if records:
            await append(self._context.log, records)


def _unpublished(view: SnapshotView, tallies: list[Tally]) -> list[Tally]:
    @cache
    def published(kind: type[Tally], subject: str) -> set[Tally]:
        return set(view.rows(kind, subject))

    return [tally for tally in tallies if tally not in published(type(tally), tally.subject)]
