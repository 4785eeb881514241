"""Keeps the charts, the watchlist and the ledger's record in the cache, from `snapshots`."""

import asyncio
import math
from contextlib import suppress

import structlog

from newsjury.events.base import Event
from newsjury.events.batch import Batch
from newsjury.events.facts.base import END_OF_TIME
from newsjury.events.facts.control import CallTally, PlanTally, Watch
from newsjury.events.facts.prices import Bar, Split
from newsjury.market.prices import YEAR, PriceHistory, price_history
from newsjury.market.snapshots.table import SnapshotTable, SnapshotView
from newsjury.market.track_record import agent_records, plan_record, verdict_record
from newsjury.market.watchlist import watchlist
from newsjury.runtime.cache.documents import (
    CHART,
    LEDGER,
    WATCHLIST,
    Chart,
    ChartBar,
    LedgerRecord,
    Watchlist,
)
from newsjury.runtime.cache.port import CacheError, Document
from newsjury.runtime.event_log.port import Partition, Record
from newsjury.runtime.service.context import POLL_SECONDS, Context

BATCH = 10

DOCUMENT_OF_KIND = {
    Bar.kind: CHART,
    Split.kind: CHART,
    Watch.kind: WATCHLIST,
    CallTally.kind: LEDGER,
    PlanTally.kind: LEDGER,
}

logger = structlog.get_logger()


async def write_documents(context: Context) -> None:
    log, partition = context.log, Partition(context.topics.snapshots, 0)
    documents = _Documents((await log.starts([partition]))[partition])
    backlog_end = (await log.ends([partition]))[partition]
    async with log.reader({partition: documents.position}) as reader:
        while context.running:
            context.health.beat("document writer")
            records = await reader.poll(POLL_SECONDS, BATCH)
            for record in records:
                documents.read(record)
                await asyncio.sleep(0)  # The join shares this event loop.
            if documents.position >= backlog_end and len(records) < BATCH:
                with suppress(CacheError):  # The writer of signals reports it.
                    await _store(context, partition, documents)


async def _store(context: Context, partition: Partition, documents: "_Documents") -> None:
    """Stores what changed since the offset that the cache holds. After a flush that is all."""
    cache, position = context.cache, documents.position
    reached = (await cache.offsets([partition]))[partition]
    if reached > position and reached > (await context.log.ends([partition]))[partition]:
        logger.warning("the cache is ahead of snapshots, which was made anew; clearing it")
        await cache.clear()
    if reached >= position:
        return
    names = [name for name, offset in documents.changed_at.items() if offset >= reached]
    while reached < position and context.running:
        context.health.beat("document writer")
        batch, names = names[:BATCH], names[BATCH:]
        end = documents.changed_at[names[0]] if names else position
        made = [document for name in batch if (document := documents.make(name))]
        if not await cache.store_documents(partition, reached, end, made):
            return
        reached = end
        await asyncio.sleep(0)


class _Documents:
    def __init__(self, position: int) -> None:
        self.position = position
        self.changed_at = {WATCHLIST: 0, LEDGER: 0}
        """The offset of each document's last change, in rising order."""
        self._table = SnapshotTable()

    def read(self, record: Record) -> None:
        self.position = record.offset + 1
        kind = (record.key or b"").partition(b"/")[0].decode(errors="replace")
        if name := DOCUMENT_OF_KIND.get(kind):
            with suppress(Exception):  # Ingest makes it a dead letter.
                batch = Batch.model_validate_json(record.value)
                self._table.apply(batch)
                name += batch.subject if name == CHART else ""
                self.changed_at.pop(name, None)
                self.changed_at[name] = record.offset

    def make(self, name: str) -> Document | None:
        """From all that is loaded, so that it depends on the log alone and on no clock."""
        try:
            content = _content(self._table.view(END_OF_TIME), name)
        except Exception:  # No record may cause a crash loop.
            logger.exception("skipped a document", name=name)
            return None
        lasting = not name.startswith(CHART)
        return Document(self.changed_at[name], name, content.encode(), lasting) if content else None


def _content(view: SnapshotView, name: str) -> Event | None:
    if name == WATCHLIST:
        return Watchlist(tickers=tuple(sorted(watchlist(view))))
    if name == LEDGER:
        return LedgerRecord(
            agents=agent_records(view), verdict=verdict_record(view), plans=plan_record(view)
        )
    history = price_history(view, name.removeprefix(CHART))
    return _chart(history) if history else None


def _chart(history: PriceHistory) -> Chart:
    columns = history.dates, history.open, history.high, history.low, history.close, history.volume
    bars = tuple(
        ChartBar._make(
            (date, *(float(f"{p:.7g}") for p in prices), None if math.isnan(volume) else volume)
        )
        for date, *prices, volume in zip(*(each[-YEAR:].tolist() for each in columns), strict=True)
    )
    return Chart(ticker=history.ticker, source=history.source, flags=history.flags, bars=bars)
