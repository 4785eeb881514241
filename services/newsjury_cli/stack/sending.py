"""Sends stories to the running stack, and says what will come of old ones."""

import datetime as dt
from collections.abc import Iterable, Sequence

from newsjury.errors import UserError
from newsjury.events.decoding import BadRecordError
from newsjury.events.news import NewsItem
from newsjury.runtime.event_log.port import Outgoing, append
from newsjury.runtime.service.context import Context
from newsjury.stories.validation import check_record
from newsjury.text import shortened
from newsjury_cli.console import count_of, progress, say
from newsjury_ingest.intake.record import STALE_AFTER

CHUNK = 1_000


async def send_news(context: Context, stories: Sequence[NewsItem]) -> None:
    """Sends the valid stories to one partition, which keeps their order. Raises if any is bad."""
    now, valid = dt.datetime.now(dt.UTC), []
    for story in stories:
        try:
            check_record(value := story.encode(), now)
            valid.append(Outgoing(context.topics.news, None, value, 0))
        except BadRecordError as error:
            say(f"{shortened(story.headline or ','.join(story.tickers), 60)!r}: {error}")
    with progress("Publishing") as update:
        for start in range(0, len(valid), CHUNK):
            update(start, len(valid))
            await append(context.log, valid[start : start + CHUNK])
    if refused := len(stories) - len(valid):
        raise UserError(f"refused {count_of(refused, 'item')}, and published {len(valid):,}")


def stale_notice(stories: Iterable[NewsItem]) -> str | None:
    oldest_fresh = dt.datetime.now(dt.UTC) - STALE_AFTER
    stale = sum(
        max(each.published_at, each.updated_at or each.published_at) < oldest_fresh
        for each in stories
        if each.published_at and not each.received_at and each.kind != "review"
    )
    if not stale:
        return None
    return (
        f"{count_of(stale, 'story')} will be flagged stale_news and judged with today's data. "
        "Pass --historical to judge each as of its publication."
    )
