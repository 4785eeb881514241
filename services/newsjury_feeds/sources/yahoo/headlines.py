"""Yahoo Finance's headline feed for each watched ticker."""

from newsjury_feeds.feed import Feed, per_ticker
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import MINUTE
from newsjury_feeds.sources.yahoo.client import yahoo_symbol


async def _fetch(poll: Poll) -> None:
    """The stories are not tagged with the ticker: many in its feed are about something else."""
    url = f"{poll.settings.headlines_url}/rss/2.0/headline"
    query = {"s": yahoo_symbol(poll.ticker), "region": "US", "lang": "en-US"}
    if source := await poll.get_if_changed(url, query):
        # The feed's title names the ticker, so one story would seem to have several sources.
        own = {"source": "Yahoo Finance"}
        poll.news += [item.model_copy(update=own) for item in poll.news_in(source)]


FEED = Feed("headlines", per_ticker(_fetch, 2 * MINUTE))
