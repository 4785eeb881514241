"""How far the pipeline's consumer groups are behind."""

from contextlib import suppress
from itertools import cycle
from typing import NamedTuple

from newsjury.runtime.event_log.port import Log, LogError
from newsjury.runtime.service import metrics
from newsjury.runtime.service.context import Context

EVERY_SECONDS = 10


class Consumer(NamedTuple):
    name: str
    """The words that follow `newsjury run`."""
    group: str
    topic: str


def pipeline_consumers(context: Context) -> list[Consumer]:
    topics = context.topics
    agents = (spec.agent_id for spec in context.settings.agent_specs)
    return [
        Consumer("ingest", topics.group("ingest"), topics.news),
        *(Consumer(f"agents {name}", topics.agent_group(name), topics.items) for name in agents),
        Consumer("synthesizer", topics.group("synthesizer"), topics.items),
    ]


async def lag_of(log: Log, consumer: Consumer) -> int:
    partitions, done = await log.partitions(consumer.topic), await log.committed(consumer.group)
    starts, ends = await log.starts(partitions), await log.ends(partitions)
    return sum(max(ends[p] - max(done.get(p, 0), starts[p]), 0) for p in partitions)


async def report_lag(context: Context) -> None:
    """Asks the broker about every group, since a consumer that is down cannot speak for itself."""
    consumers = pipeline_consumers(context)
    for asked, consumer in enumerate(cycle(consumers), 1):
        if not context.running:
            return
        with suppress(LogError):  # The loops that do the work decide when to give up.
            metrics.CONSUMER_LAG.labels(consumer.name).set(await lag_of(context.log, consumer))
        # Once every series exists, one group at a time: a burst of questions holds up signals.
        if asked >= len(consumers):
            await context.sleep(EVERY_SECONDS / len(consumers))
