"""Services as processes of their own, and what they leave on the topics."""

import json
from contextlib import contextmanager

from newsjury.events.news import NewsItem
from newsjury.runtime.event_log.port import Outgoing, append
from newsjury.runtime.event_log.scan import scan_topic
from newsjury.runtime.settings import Settings
from newsjury_cli.servers.process import Child, free_port
from tests.support.cli import COMMAND, variables
from tests.support.waiting import eventually


@contextmanager
def started(settings, log_file, *arguments):
    """Runs a command in the background. Its log is printed, for pytest to show on a failure."""
    child = Child(" ".join(arguments), [*COMMAND, *arguments], variables(settings), log_file)
    child.start()
    try:
        yield child
    finally:
        child.stop()
        print(f"--- {child.name}\n{log_file.read_text()[-5_000:]}")


def own_servers(folder):
    """Settings with which `up` starts its servers on free ports."""
    return Settings(
        data_dir=folder / "kept",
        local_kafka_port=free_port(),
        local_redis_port=free_port(),
        api_port=free_port(),
        ops_port=0,
        feeds="none",
        # The jury must be whole even when the machine is crowded.
        agent_deadline_ms=60_000,
    )


async def is_ready(log_file, times=1):
    await eventually(lambda: log_file.read_text().count("Ready.") == times, seconds=240)


async def send_news(context, *stories):
    """Each is a NewsItem, or bytes to send as they are."""
    values = [each.encode() if isinstance(each, NewsItem) else each for each in stories]
    await append(context.log, [Outgoing(context.topics.news, b"producer", v) for v in values])


async def records_of(context, topic):
    return [record async for record in scan_topic(context.log, topic)]


async def documents_of(context, topic, at_least=0):
    """A topic's values; none while there are fewer than `at_least`."""
    ends = await context.log.ends(await context.log.partitions(topic))
    if sum(ends.values()) < at_least:
        return []
    return [json.loads(record.value) for record in await records_of(context, topic)]
