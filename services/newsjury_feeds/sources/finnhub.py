"""Finnhub's news about each watched North American company."""

from newsjury_feeds.feed import Feed, per_ticker
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import DAY, MINUTE

BACKFILL = 7 * DAY


async def _fetch(poll: Poll) -> None:
    since = poll.since(DAY) if poll.cursor.started_at else poll.now - BACKFILL
    query = {"symbol": poll.ticker, "from": since.date(), "to": poll.now.date()}
    headers = {"X-Finnhub-Token": poll.keys[0]}
    source = await poll.get(f"{poll.settings.finnhub_url}/api/v1/company-news", query, headers)
    poll.news += poll.news_in(source)


# The free plan allows 60 requests a minute.
FEED = Feed(
    "finnhub",
    per_ticker(_fetch, 2 * MINUTE, markets=("", "TO", "V")),
    idle="no US or Canadian ticker is watched; `newsjury watch add TICKER` starts it",
    needs=("finnhub_api_key",),
    pace=1.1,
)
