"""Economic series from FRED's download page, which needs no key."""

from collections.abc import Sequence

from newsjury.runtime.settings import Settings
from newsjury_feeds.feed import Feed, Job, Stage
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import DAY, HOUR

HISTORY = 3 * 365 * DAY


def _jobs(settings: Settings, watched: Sequence[str]) -> list[Job]:
    return [Job(series.upper(), _fetch, 2 * HOUR, Stage.DATA) for series in settings.fred_series]


async def _fetch(poll: Poll) -> None:
    url = f"{poll.settings.fred_url}/graph/fredgraph.csv"
    query = {"id": poll.job_name, "cosd": (poll.now - HISTORY).date().isoformat()}
    if source := await poll.get_if_changed(url, query):
        poll.facts += poll.facts_in(source)


FEED = Feed("fred", _jobs, idle="no series is named in NEWSJURY_FRED_SERIES")
