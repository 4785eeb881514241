"""Copies `signals` into the cache. Its offsets live in the cache, so a flushed one refills."""

from itertools import groupby

import structlog
from pydantic import ValidationError

from newsjury.events.signal import Signal
from newsjury.runtime import metrics
from newsjury.runtime.cache import CachedSignal, CacheError
from newsjury.runtime.context import POLL_SECONDS, Context
from newsjury.runtime.log import Partition, Record

BATCH = 50
RETRY_SECONDS = 1.0

logger = structlog.get_logger()


async def write_cache(context: Context) -> None:
    """Never makes the service unready: signals flow without the cache."""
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
            signal = Signal.model_validate_json(record.value)
        except ValidationError:
            logger.warning("skipped a record that is no signal", offset=record.offset)
            continue
        rank = f"{signal.as_of:%Y%m%d%H%M%S%f}{signal.id}"
        cards = {card.ticker: card.model_dump_json().encode() for card in signal.cards}
        signals.append(CachedSignal(record.offset, signal.id, rank, record.value, cards))
    return signals
