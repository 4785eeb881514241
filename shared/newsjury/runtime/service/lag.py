"""How far the pipeline's consumer groups are behind."""

from contextlib import suppress
from itertools import cycle
from typing import NamedTuple

from newsjury.runtime.event_log.port import Log, LogError
from newsjury.runtime.service import metrics
from newsjury.runtime.service.context import Context

ROUND_SECONDS = 10


class Consumer(NamedTuple):
    name: str
    """The consumer's name, as given to `newsjury run`."""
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
    """Exports every group's lag, since a consumer that is down cannot export its own."""
    consumers = pipeline_consumers(context)
    for asked, consumer in enumerate(cycle(consumers), 1):
        if not context.running:
            return
        with suppress(LogError):  # A failed lag query must not stop the service.
            metrics.CONSUMER_LAG.labels(consumer.name).set(await lag_of(context.log, consumer))
        # After the first round, queries are spread out, since a burst of them delays signals.
        if asked >= len(consumers):
            await context.sleep(ROUND_SECONDS / len(consumers))
