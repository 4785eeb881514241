"""The Federal Register's documents from chosen agencies."""

from collections.abc import Sequence

from newsjury.runtime.settings import Settings
from newsjury_feeds.feed import Feed, Job
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import DAY, MINUTE


def _jobs(settings: Settings, watched: Sequence[str]) -> list[Job]:
    return [Job("documents", _fetch, 15 * MINUTE)] if settings.federal_register_agencies else []


async def _fetch(poll: Poll) -> None:
    url = f"{poll.settings.federal_register_url}/api/v1/documents.json"
    query = {
        "conditions[agencies][]": poll.settings.federal_register_agencies,
        "conditions[publication_date][gte]": poll.since(DAY).date().isoformat(),
        "order": "newest",
        "per_page": 100,
    }
    for page in poll.pages():
        source = await poll.get(url, query | {"page": page + 1})
        if source.json and source.json.get("count") == 0:  # Such a reply has no `results`.
            break
        poll.news += poll.news_in(source)
        if not source.json.get("next_page_url"):
            break


FEED = Feed(
    "federal_register", _jobs, idle="no agency is named in NEWSJURY_FEDERAL_REGISTER_AGENCIES"
)
