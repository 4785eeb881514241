"""Yahoo Finance's headline feed for each watched ticker."""

from collections.abc import Sequence

from newsjury.runtime.settings import Settings
from newsjury_feeds.feed import Feed, Job
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import MINUTE
from newsjury_feeds.tickers import yahoo_symbol


def _jobs(settings: Settings, watched: Sequence[str]) -> list[Job]:
    return [Job(ticker, _fetch, 2 * MINUTE, ticker=ticker) for ticker in watched]


async def _fetch(poll: Poll) -> None:
    """The stories are not tagged with the ticker: many in its feed are about something else."""
    url = f"{poll.settings.headlines_url}/rss/2.0/headline"
    query = {"s": yahoo_symbol(poll.ticker), "region": "US", "lang": "en-US"}
    if source := await poll.get_if_changed(url, query):
        # The feed's title names the ticker, so one story would seem to have several sources.
        own = {"source": "Yahoo Finance"}
        poll.news += [item.model_copy(update=own) for item in poll.news_in(source)]


FEED = Feed("headlines", _jobs)
