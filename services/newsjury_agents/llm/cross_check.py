"""Whether other publishers report a major story too. The check changes no score.

The first report of a real event has no other source yet, so finding none proves nothing. Pages
are judged here by their titles and never shown to a model.
"""

import datetime as dt
import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from newsjury.events.assessment import Citation
from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.market.snapshots.table import SnapshotView
from newsjury.providers.web_search import SearchResult
from newsjury.reading.reader import skim
from newsjury.reading.skimming import Skim
from newsjury.reading.text.headline import without_credits
from newsjury.reading.text.markup import plain_text
from newsjury_agents.llm.failures import flagged
from newsjury_agents.news.replies import MAX_CITED_URL

SAME_NEWS_WITHIN = dt.timedelta(days=2)
TITLE_CHARS = 300
_SITE = re.compile(r"[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){1,5}")


def query_for(item: Item) -> str:
    return without_credits(item.headline, item.source)


def cross_checked(
    item: Item, result: AgentResult, found: Sequence[SearchResult], view: SnapshotView
) -> AgentResult:
    story = _read(view, item.headline)
    reports = {
        site: page
        for page in reversed(found)
        if (site := _site(page.url)) and site != _site(item.url or "")
        if abs((page.published_at or item.as_of) - item.as_of) <= SAME_NEWS_WITHIN
        if _reports_same_event(story, _read(view, page.title))
    }
    if not reports:
        reasoning = f"{result.reasoning} A web search found no other report of it."
        return flagged(result.model_copy(update={"reasoning": reasoning}), "web_unconfirmed")
    assessments = tuple(
        each.model_copy(
            update={"citations": (*each.citations, *_cited(item, each.ticker, reports))}
        )
        for each in result.assessments
    )
    reasoning = f"{result.reasoning} Also reported by {', '.join(sorted(reports))}."
    changes = {"reasoning": reasoning, "assessments": assessments}
    return flagged(result.model_copy(update=changes), "web_confirmed")


def _read(view: SnapshotView, title: str) -> Skim:
    return skim(view, plain_text(title[:TITLE_CHARS]), "", ())


def _reports_same_event(story: Skim, other: Skim) -> bool:
    """The same kind of event, at the same stage, with the same sign, to the same company."""
    return any(
        (ours.name, ours.stage) == (theirs.name, theirs.stage)
        and ours.sign * theirs.sign >= 0
        and (not ours.tickers or not set(ours.tickers).isdisjoint(theirs.tickers))
        for ours in story.happenings[:1]
        for theirs in other.happenings
    )


def _site(url: str) -> str | None:
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").removeprefix("www.")
    except ValueError:
        return None
    return host if parts.scheme in ("http", "https") and _SITE.fullmatch(host) else None


def _cited(item: Item, ticker: str, reports: dict[str, SearchResult]) -> list[Citation]:
    return [
        Citation(kind="web", subject=ticker, source=site, known_at=item.as_of, url=page.url)
        for site, page in sorted(reports.items())
        if len(page.url) <= MAX_CITED_URL
    ]
