"""A daily web search about each watched ticker, stored as research for its thesis."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from pydantic import ValidationError

from newsjury.events.facts.research import Research, ResearchTopic
from newsjury.market.companies.directory import directory
from newsjury.providers.web_search import Period, search_request, search_results
from newsjury.reading.model.classifier import load_model
from newsjury.reading.reader import read
from newsjury.reading.text.markup import plain_text
from newsjury.runtime.settings import Settings
from newsjury_feeds.feed import Feed, Job, Stage
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import DAY

SEARCHES: dict[ResearchTopic, tuple[str, Period]] = {
    "narrative": ("why investors are buying or selling {}", "week"),
    "catalysts": ("{} upcoming catalysts, earnings date, launches and decisions", "month"),
    "debates": ("{} bull case versus bear case", "month"),
    "positioning": ("{} short interest, fund holdings and analyst ratings", "month"),
    "comparable_cases": ("{} compared with similar past cases", "year"),
}
RESULTS = 3
TEXT_CHARS = 400


def _jobs(settings: Settings, watched: Sequence[str]) -> list[Job]:
    """One job for each search, so that a retry spends no credit on the searches that worked."""
    return [
        Job(f"{ticker} {topic}", partial(_fetch, topic), DAY, Stage.DATA, ticker)
        for topic in SEARCHES
        for ticker in watched
    ]


async def _fetch(topic: ResearchTopic, poll: Poll) -> None:
    model = await asyncio.to_thread(load_model, poll.settings.model_path)
    companies = directory(poll.known)
    question, period = SEARCHES[topic]
    query = question.format(f"{companies.name(poll.ticker)} ({poll.ticker}) stock")
    reply = await poll.send(search_request(poll.settings, query, period, RESULTS))
    issuer = companies.main_ticker(poll.ticker)
    for result in search_results(poll.source(reply.body).data):
        reading = read(model, poll.known, result.title, result.content)
        # A search also finds pages that are about something else.
        mention = next(
            (m for m in reading.mentions if companies.main_ticker(m.ticker) == issuer), None
        )
        if mention is None:
            continue
        text = plain_text(f"{result.title.rstrip('.')}. {result.content}")[:TEXT_CHARS].rstrip()
        with suppress(ValidationError):  # The result's URL is not a web address.
            poll.facts.append(
                Research(
                    subject=poll.ticker,
                    source="Tavily",
                    known_at=poll.now,
                    topic=topic,
                    text=text,
                    url=result.url,
                    tone=mention.tone,
                )
            )


FEED = Feed("tavily", _jobs, needs=("tavily_api_key",), daily_cap="tavily_daily_searches")
