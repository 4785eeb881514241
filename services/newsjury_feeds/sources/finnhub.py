"""Finnhub's news about each watched North American company."""

from collections.abc import Sequence

from newsjury.runtime.settings import Settings
from newsjury_feeds.feed import Feed, Job
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import DAY, MINUTE
from newsjury_feeds.secrets import reveal
from newsjury_feeds.tickers import shares_in

BACKFILL = 7 * DAY


def _jobs(settings: Settings, watched: Sequence[str]) -> list[Job]:
    return [Job(t, _fetch, 2 * MINUTE, ticker=t) for t in shares_in(watched, "", "TO", "V")]


async def _fetch(poll: Poll) -> None:
    since = poll.since(DAY) if poll.cursor.started_at else poll.now - BACKFILL
    query = {"symbol": poll.ticker, "from": since.date(), "to": poll.now.date()}
    headers = {"X-Finnhub-Token": reveal(poll.settings.finnhub_api_key)}
    source = await poll.get(f"{poll.settings.finnhub_url}/api/v1/company-news", query, headers)
    poll.news += poll.news_in(source)


# The free plan allows 60 requests a minute.
FEED = Feed(
    "finnhub",
    _jobs,
    idle="no US or Canadian ticker is watched; `newsjury watch add TICKER` starts it",
    needs=("finnhub_api_key",),
    pace=1.1,
)
