"""Copies `signals` into the cache. Its offsets live in the cache, so a flushed one refills."""

from itertools import groupby
from typing import Any

import structlog
from pydantic import Field
from pydantic_core import to_json

from newsjury.events.base import Model, SignalType, Time, Urgency
from newsjury.runtime.cache import CachedSignal, CacheError, rank_of
from newsjury.runtime.context import POLL_SECONDS, Context, together
from newsjury.runtime.log import Partition, Record
from newsjury_synthesizer import metrics
from newsjury_synthesizer.document_writer import write_documents

BATCH = 50
RETRY_SECONDS = 1.0

logger = structlog.get_logger()


class _TopSignal(Model):
    urgency: Urgency
    signal_type: SignalType


class _Link(Model):
    ticker: str


class _Envelope(Model):
    """The little that the cache must know of a signal. Most of its bytes are never decoded."""

    id: str = Field(pattern=r"^[\w-]{1,200}$")
    as_of: Time
    top_signal: _TopSignal | None = None
    tickers_linked: tuple[_Link, ...] = ()
    cards: tuple[dict[str, Any], ...] = ()


async def write_cache(context: Context) -> None:
    """Never makes the service unready: signals flow without the cache."""
    await together(_write_signals(context), write_documents(context))


async def _write_signals(context: Context) -> None:
    partitions = await context.log.partitions(context.topics.signals)
    reported = False
    while context.running:
        context.health.beat("cache writer")
        try:
            positions = await context.cache.offsets(partitions)
            metrics.CACHE_UP.set(1)
            reported = False
            await _copy_from(context, positions)
        except CacheError as error:
            metrics.CACHE_UP.set(0)
            if not reported:
                logger.warning("the cache is away", cause=str(error))
            reported = True
            await context.sleep(RETRY_SECONDS)


async def _copy_from(context: Context, positions: dict[Partition, int]) -> None:
    """Copies until the cache turns out to have lost something."""
    log, cache, partitions = context.log, context.cache, list(positions)
    starts, ends = await log.starts(partitions), await log.ends(partitions)
    if any(positions[partition] > ends[partition] for partition in partitions):
        logger.warning("the cache is ahead of the topic, which was made anew; clearing it")
        await cache.clear()
        return
    async with log.reader({p: max(positions[p], starts[p]) for p in partitions}) as reader:
        while context.running:
            context.health.beat("cache writer")
            records = await reader.poll(POLL_SECONDS, BATCH)
            for partition, group in groupby(records, key=lambda record: record.partition):
                batch = list(group)
                start, end = positions[partition], batch[-1].offset + 1
                if not await cache.store(partition, start, end, _cached(batch)):
                    return
                positions[partition] = end
            if not records:
                stored = await cache.offsets(partitions)
                if any(stored[partition] < positions[partition] for partition in partitions):
                    return
            if len(records) == BATCH:
                ends = await log.ends(partitions)
            metrics.CACHE_LAG.set(sum(max(ends[p] - max(positions[p], starts[p]), 0) for p in ends))


def _cached(records: list[Record]) -> list[CachedSignal]:
    signals = []
    for record in records:
        try:
            signals.append(_index(record))
        except ValueError:
            logger.warning("skipped a record that is no signal", offset=record.offset)
    return signals


def _index(record: Record) -> CachedSignal:
    signal = _Envelope.model_validate_json(record.value)
    top = signal.top_signal
    return CachedSignal(
        record.offset,
        signal.id,
        rank_of(signal.as_of, signal.id),
        record.value,
        cards={_Link.model_validate(card).ticker: to_json(card) for card in signal.cards},
        linked=tuple(link.ticker for link in signal.tickers_linked),
        urgency=top.urgency if top else "",
        signal_type=top.signal_type if top else "",
    )
