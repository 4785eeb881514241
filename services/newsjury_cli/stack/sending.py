"""Sends stories to the running stack."""

from collections.abc import Sequence

from newsjury.events.news import NewsItem
from newsjury.runtime.event_log.port import Outgoing, append
from newsjury.runtime.service.context import Context
from newsjury_cli.console import progress

CHUNK = 1_000


async def send_news(context: Context, stories: Sequence[NewsItem]) -> None:
    """All go to one partition, since only that keeps their order."""
    topic = context.topics.news
    with progress("Publishing") as update:
        for start in range(0, len(stories), CHUNK):
            update(start, len(stories))
            chunk = stories[start : start + CHUNK]
            await append(context.log, (Outgoing(topic, None, each.encode(), 0) for each in chunk))
