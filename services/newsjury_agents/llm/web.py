"""Where a cross-check gets its pages: live from Tavily, or in a replay only from the recording."""

import datetime as dt
from dataclasses import dataclass

import httpx
from pydantic_core import to_json

from newsjury.events.base import digest
from newsjury.events.item import Item
from newsjury.providers.web_search import SearchResult, WebSearchError, search, search_results
from newsjury.reading.text.headline import without_credits
from newsjury.runtime.settings import Settings
from newsjury_agents import metrics
from newsjury_agents.llm.budget import Budget
from newsjury_agents.llm.recording import Exchange, Recording

SEARCH_SECONDS = 4.0
MAX_STORY_AGE = dt.timedelta(hours=1)
"""An older story is not searched for, since today's web knows how it ended."""

Pages = tuple[SearchResult, ...]


@dataclass
class RecordedWeb:
    recording: Recording

    def covers(self, item: Item) -> bool:
        return bool(self.recording.find(_key(item)))

    async def pages(self, item: Item, agent_id: str, seconds: float) -> Pages:
        return search_results((self.recording.find(_key(item))[0].reply or "").encode())


@dataclass
class LiveWeb:
    settings: Settings
    client: httpx.AsyncClient
    budget: Budget
    recording: Recording

    def covers(self, item: Item) -> bool:
        return dt.datetime.now(dt.UTC) - item.as_of <= MAX_STORY_AGE

    async def pages(self, item: Item, agent_id: str, seconds: float) -> Pages:
        if not await self.budget.reserve("searches", 1):
            metrics.SEARCHES.labels("over_budget").inc()
            raise WebSearchError("the day's cross-checks are used up")
        query, seconds = _query(item), round(min(seconds, SEARCH_SECONDS), 1)
        try:
            found = await search(self.client, self.settings, query, "day", seconds)
        except WebSearchError:
            metrics.SEARCHES.labels("failed").inc()
            raise
        metrics.SEARCHES.labels("ok").inc()
        results = [
            {"title": page.title, "url": page.url, "published_date": page.published_at}
            for page in found
        ]
        reply = to_json({"results": results}).decode()
        self.recording.add(
            Exchange(kind="search", key=_key(item), agent_id=agent_id, prompt=query, reply=reply)
        )
        return found


def _query(item: Item) -> str:
    return without_credits(item.headline, item.source)


def _key(item: Item) -> str:
    """A search's key in the recording. The item's id holds `as_of`, which differs in a replay."""
    return digest(_query(item), str(item.published_at))
