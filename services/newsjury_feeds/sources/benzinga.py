"""Benzinga's news."""

import datetime as dt

from newsjury_feeds.feed import Feed, Job, always
from newsjury_feeds.poll import Poll

PAGE_SIZE = 100


async def _fetch(poll: Poll) -> None:
    url = f"{poll.settings.benzinga_url}/api/v2/news"
    query = {
        "token": poll.keys[0],
        "updatedSince": int(poll.since().timestamp()),
        "sort": "updated:desc",
        "displayOutput": "abstract",
        "pageSize": PAGE_SIZE,
    }
    for page in poll.pages():
        source = await poll.get(url, query | {"page": page}, {"Accept": "application/json"})
        poll.news += poll.news_in(source)
        if len(source.json) < PAGE_SIZE:
            break


FEED = Feed(
    "benzinga", always(Job("news", _fetch, dt.timedelta(seconds=30))), needs=("benzinga_api_key",)
)
