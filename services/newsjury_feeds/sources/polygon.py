"""The news of Polygon, now called Massive."""

from typing import Any
from urllib.parse import parse_qsl, urlsplit

from newsjury_feeds.feed import Feed, Job, always
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import HOUR, MINUTE

LISTING_DELAY = 3 * HOUR
"""Polygon collects other publishers' stories in batches, under their own earlier times."""


async def _fetch(poll: Poll) -> None:
    url = f"{poll.settings.polygon_url}/v2/reference/news"
    headers = {"Authorization": f"Bearer {poll.keys[0]}"}
    query: dict[str, Any] = {
        "published_utc.gte": f"{poll.since(LISTING_DELAY):%FT%TZ}",
        "sort": "published_utc",
        "order": "desc",
        "limit": 1_000,
    }
    for _ in poll.pages(5):
        source = await poll.get(url, query, headers)
        poll.news += poll.news_in(source)
        if not (following := source.json.get("next_url")):
            break
        # Only its query is used, so that the key goes to no host that a reply names.
        query = dict(parse_qsl(urlsplit(following).query))


# The free plan allows five requests a minute.
FEED = Feed("polygon", always(Job("news", _fetch, MINUTE)), needs=("polygon_api_key",), pace=12.5)
