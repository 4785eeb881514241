"""Warns that old stories published without --historical will be flagged as stale."""

import datetime as dt
from collections.abc import Iterable

from newsjury.events.news import NewsItem
from newsjury_cli.console import count_of
from newsjury_ingest.intake.record import STALE_AFTER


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
