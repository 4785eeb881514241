"""StockTwits' messages about each watched US ticker."""

from collections.abc import Sequence

from newsjury.runtime.settings import Settings
from newsjury_feeds.feed import Feed, Job, Stage
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import MINUTE
from newsjury_feeds.tickers import NO_US_TICKER, shares_in

MAX_PAGES = 3


def _jobs(settings: Settings, watched: Sequence[str]) -> list[Job]:
    return [Job(t, _fetch, 10 * MINUTE, Stage.CHATTER, t) for t in shares_in(watched, "")]


async def _fetch(poll: Poll) -> None:
    """Pages run from the newest message back, until one that an earlier poll has read."""
    url = f"{poll.settings.stocktwits_url}/api/2/streams/symbol/{poll.ticker}.json"
    newest = read_up_to = int(poll.cursor.mark or 0)
    query: dict[str, int] = {}
    for _ in range(MAX_PAGES):
        source = await poll.get(url, query)
        poll.facts += [post for post in poll.facts_in(source) if post.subject == poll.ticker]
        ids = [int(message["id"]) for message in source.json["messages"]]
        newest = max([newest, *ids])
        paging = source.json.get("cursor") or {}
        if not (ids and paging.get("more") and min(ids) > read_up_to):
            break
        query = {"max": paging["max"]}
    poll.remember(mark=str(newest))


# StockTwits allows 200 requests an hour.
FEED = Feed("stocktwits", _jobs, idle=NO_US_TICKER, pace=18)
