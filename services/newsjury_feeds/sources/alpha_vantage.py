"""Alpha Vantage's news. The query names no ticker, since several would mean all of them at once."""

from newsjury_feeds.feed import Feed, Job, always
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import HOUR

LISTING_DELAY = 3 * HOUR


async def _fetch(poll: Poll) -> None:
    query = {
        "function": "NEWS_SENTIMENT",
        "time_from": f"{poll.since(LISTING_DELAY):%Y%m%dT%H%M}",
        "sort": "LATEST",
        "limit": 1_000,
        "apikey": poll.keys[0],
    }
    reply = await poll.get(f"{poll.settings.alpha_vantage_url}/query", query)
    poll.news += poll.news_in(poll.source(reply.data, poll.settings.alpha_vantage_timezone))


FEED = Feed(
    "alpha_vantage",
    always(Job("news", _fetch, HOUR)),
    needs=("alpha_vantage_api_key",),
    daily_cap="alpha_vantage_daily_calls",
)
