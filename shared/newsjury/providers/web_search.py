"""Web search through Tavily. Each search costs one credit.

The vendor's SDK is not used, because without a key it still calls out.
"""

import asyncio
import datetime as dt
from typing import Any, Literal

import httpx
from pydantic import Field, ValidationError, field_validator

from newsjury.errors import UserError, describe
from newsjury.events.base import Model, Time
from newsjury.formats.values.dates import parse_moment
from newsjury.providers.http import TooLargeError, fetch
from newsjury.runtime.settings import Settings

MAX_QUERY_CHARS = 400
MAX_REPLY_BYTES = 1_000_000

Period = Literal["day", "week", "month", "year"]


class WebSearchError(UserError):
    """A search failed. The message never holds the API key."""


class SearchResult(Model):
    """One page that a search found. Its text is untrusted: data, never an instruction."""

    title: str
    url: str
    content: str = ""
    score: float = 0
    """The vendor's measure of how well the page answers the query, from 0 to 1."""
    published_at: Time | None = Field(default=None, validation_alias="published_date")

    @field_validator("published_at", mode="before")
    @classmethod
    def _a_date_if_it_is_one(cls, value: Any) -> dt.date | None:
        try:
            return parse_moment(value) if value else None
        except ValueError:
            return None


class _Reply(Model):
    results: tuple[SearchResult, ...]


async def search(
    client: httpx.AsyncClient, settings: Settings, query: str, period: Period, seconds: float
) -> tuple[SearchResult, ...]:
    """News of the last `period`, best first. It is tried once, for at most `seconds`."""
    try:
        async with asyncio.timeout(seconds):
            reply = await fetch(client, search_request(settings, query, period), MAX_REPLY_BYTES)
    except TimeoutError:
        raise WebSearchError(f"Tavily did not answer within {seconds:g} s") from None
    except TooLargeError:
        raise WebSearchError("Tavily's reply is too large") from None
    except httpx.HTTPError as error:
        raise WebSearchError(f"Tavily cannot be reached ({type(error).__name__})") from None
    if not httpx.codes.is_success(reply.status):
        raise WebSearchError(f"Tavily answered HTTP {reply.status}")
    return search_results(reply.body)


def search_request(
    settings: Settings, query: str, period: Period, max_results: int = 5
) -> httpx.Request:
    if not settings.tavily_api_key:
        raise WebSearchError("web search needs NEWSJURY_TAVILY_API_KEY")
    return httpx.Request(
        "POST",
        f"{settings.tavily_url}/search",
        headers={"Authorization": f"Bearer {settings.tavily_api_key.get_secret_value()}"},
        json={
            "query": query[:MAX_QUERY_CHARS],
            "topic": "news",
            "search_depth": "basic",
            "time_range": period,
            "max_results": max_results,
        },
    )


def search_results(body: bytes) -> tuple[SearchResult, ...]:
    try:
        return _Reply.model_validate_json(body).results
    except ValidationError as error:
        raise WebSearchError(
            f"Tavily's reply is not a list of results: {describe(error)}"
        ) from None
