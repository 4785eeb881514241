"""StockTwits' messages about each watched US ticker."""

from newsjury_feeds.feed import Feed, Stage, per_ticker
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import MINUTE

MAX_PAGES = 3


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
FEED = Feed(
    "stocktwits",
    per_ticker(_fetch, 10 * MINUTE, Stage.SOCIAL, markets=("",)),
    idle="no US ticker is watched; `newsjury watch add TICKER` starts it",
    pace=18,
)
