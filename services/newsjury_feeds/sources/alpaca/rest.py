"""Alpaca's news by REST. It also fills the gaps of the stream."""

from newsjury_feeds.feed import Feed, Job, always
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import MINUTE

KEYS = ("alpaca_key_id", "alpaca_secret_key")


def key_headers(poll: Poll) -> dict[str, str]:
    key_id, secret_key = poll.keys
    return {"APCA-API-KEY-ID": key_id, "APCA-API-SECRET-KEY": secret_key}


async def _fetch(poll: Poll) -> None:
    url = f"{poll.settings.alpaca_url}/v1beta1/news"
    query = {"start": f"{poll.since():%FT%TZ}", "sort": "desc", "limit": 50}
    for _ in poll.pages():
        source = await poll.get(url, query, key_headers(poll))
        poll.news += poll.news_in(source)
        if not (token := source.json.get("next_page_token")):
            break
        query["page_token"] = token


FEED = Feed("alpaca", always(Job("news", _fetch, MINUTE)), needs=KEYS, pace=0.5)
