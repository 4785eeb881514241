"""The Federal Reserve's releases on monetary policy: statements, minutes and projections."""

from newsjury_feeds.feed import Feed, Job, always
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import MINUTE


async def _fetch(poll: Poll) -> None:
    url = f"{poll.settings.federal_reserve_url}/feeds/press_monetary.xml"
    if source := await poll.get_if_changed(url):
        own = {"kind": "policy", "source": "Federal Reserve"}
        poll.news += [item.model_copy(update=own) for item in poll.news_in(source)]


FEED = Feed("federal_reserve", always(Job("releases", _fetch, MINUTE)))
