"""The stories that a company's sentiment rests on, each with its tone toward the company."""

import datetime as dt
import math
from functools import lru_cache
from typing import NamedTuple

from newsjury.events.assessment import Citation
from newsjury.events.item import CoveredStory, Item
from newsjury.market.snapshots import SnapshotView
from newsjury_agents.snapshot.news_sentiment.archive import Document

HALF_LIFE_DAYS = 7
LEAST_IMPACT = 0.1
"""Even an opinion piece says a little about the mood."""
NOTICE_CONFIDENCE = 0.8


class Story(NamedTuple):
    headline: str
    tone: float
    confidence: float
    impact: float
    citation: Citation

    def weight(self, today: dt.date) -> float:
        fading = _fading(self.citation.known_at, today)
        return self.confidence * max(self.impact, LEAST_IMPACT) * fading


@lru_cache(maxsize=4_096)
def _fading(known_at: dt.datetime, today: dt.date) -> float:
    return math.pow(0.5, max(0, (today - known_at.date()).days) / HALF_LIFE_DAYS)


def from_digest(ticker: str, story: CoveredStory) -> Story:
    citation = _cite(ticker, story.source, story.as_of, story.url)
    return Story(story.headline, story.tone, story.confidence, story.impact, citation)


def from_item(ticker: str, item: Item) -> Story | None:
    """The item's own story, if it names the company and is no copy of an earlier one."""
    mentions = item.reading.mentions if item.reading and "copy" not in item.flags else ()
    mention = next((each for each in mentions if each.ticker == ticker), None)
    if mention is None:
        return None
    citation = _cite(ticker, item.source, item.as_of, item.url)
    return Story(item.headline, mention.direction, mention.confidence, mention.impact, citation)


def from_document(view: SnapshotView, ticker: str, document: Document) -> Story:
    if document.tone is None:
        return view.cached(_read, ticker, document)
    tone = document.tone
    return Story(document.title, tone, NOTICE_CONFIDENCE, abs(tone), document.citation)


def _read(view: SnapshotView, ticker: str, document: Document) -> Story:
    # Imported late: only a process that is given an archive should pay for the model.
    from newsjury.reading.model import load_model
    from newsjury.reading.reader import read

    reading = read(load_model(), view, document.title, document.text, (ticker,))
    mention = next((each for each in reading.mentions if each.ticker == ticker), None)
    if mention is None:
        return Story(document.title, reading.tone, reading.confidence, 0.0, document.citation)
    return Story(
        document.title, mention.direction, mention.confidence, mention.impact, document.citation
    )


@lru_cache(maxsize=4_096)
def _cite(ticker: str, source: str | None, time: dt.datetime, url: str | None) -> Citation:
    """Cached, because a story is in the digest of every later item about the company."""
    return Citation(kind="news", subject=ticker, source=source or "news", known_at=time, url=url)
