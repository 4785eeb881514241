"""`news_sentiment`: the tone of a company's recent coverage, and where it is heading."""

import datetime as dt
from pathlib import Path
from typing import NamedTuple

from newsjury.agent import assess_subjects
from newsjury.events.assessment import Assessment
from newsjury.events.item import CoveredStory, Item
from newsjury.events.result import AgentResult
from newsjury.market.snapshots.table import SnapshotView
from newsjury.numbers import by_side
from newsjury_agents.assessment_builder import AssessmentBuilder
from newsjury_agents.snapshot.freshness import Freshness
from newsjury_agents.snapshot.insiders import describe_dealings, insider_dealings
from newsjury_agents.snapshot.news_sentiment import mood
from newsjury_agents.snapshot.news_sentiment.archive import Document, notices
from newsjury_agents.snapshot.news_sentiment.retrieval import retrieve
from newsjury_agents.snapshot.news_sentiment.stories import (
    Story,
    from_digest,
    from_document,
    from_item,
    weighed,
)

RETRIEVED = 8
EVENT_WORDS = (
    "results earnings revenue guidance forecast beats misses raises cuts upgrade downgrade "
    "lawsuit probe recall merger acquisition dividend buyback contract resigns layoffs"
)
"""Added to every search, so that reports of events come before commentary."""
KEY_EVENTS, OTHER_STORIES = 5, 7
EVENT_IMPACT = 0.4
"""From this impact on, a story is worth quoting as a reason."""
INSIDER_WEIGHT = 0.3
FULL_WEIGHT = 1.5
STALE_AFTER = dt.timedelta(days=14)


class Inputs(NamedTuple):
    """What an assessment rests on, besides the snapshots."""

    coverage: tuple[CoveredStory, ...]
    own: Story | None
    """The item's story. Alone it is no coverage, and is left to the news agents."""
    model_path: Path | None


def analyze(item: Item, snapshots: SnapshotView, model_path: Path | None = None) -> AgentResult:
    coverage = {subject.ticker: subject.coverage for subject in item.subjects}

    def answer(ticker: str) -> Assessment | str:
        inputs = Inputs(coverage[ticker], from_item(ticker, item, snapshots.today), model_path)
        if inputs.own:
            return assess(snapshots, ticker, inputs)
        return snapshots.cached_last(assess, ticker, inputs)

    return assess_subjects("news_sentiment", item, answer)


def assess(view: SnapshotView, ticker: str, inputs: Inputs) -> Assessment | str:
    draft, today = AssessmentBuilder(ticker), view.today
    stories = _gather(view, draft, inputs)
    if not stories:
        return "No recent news, filing or suspension was found."
    tone, timeline = mood.tone_of(stories), list(stories)
    score, dealings = tone, insider_dealings(view, ticker)
    if dealings:
        score += INSIDER_WEIGHT * dealings.score
        if dealings.bought.trades and dealings.score > 0:
            timeline.append(weighed("", 1.0, 1.0, dealings.score, dealings.latest.cite(), today))
    change = mood.change_of_tone(timeline)
    newest = max(story.known_at for story in stories)
    freshness = Freshness(stale=today - newest.date() > STALE_AFTER, expired=False)

    draft.flag(*freshness.flags)
    _describe_mood(draft, len(stories), tone, change)
    _describe_stories(draft, stories, freshness.stale)
    if dealings:
        describe_dealings(draft, dealings, weight=INSIDER_WEIGHT)
    evidence = min(1.0, sum(story.weight for story in stories) / FULL_WEIGHT)
    confidence = 0.25 + 0.35 * evidence + 0.15 * mood.agreement(stories)
    return draft.assessment(score, freshness.discount(confidence))


def _gather(view: SnapshotView, draft: AssessmentBuilder, inputs: Inputs) -> list[Story]:
    """Recent stories and bad filings; and archived stories, if those are too few or unclear."""
    coverage, own, model_path = inputs
    ticker, today = draft.ticker, view.today
    stories = [*filter(None, [own]), *(from_digest(ticker, each, today) for each in coverage)]
    documents = [each for each in notices(view, ticker) if each.tone]
    if doubt := mood.doubt(stories):
        draft.flag(doubt)
        query = f"{own.headline if own else ''} {EVENT_WORDS}"
        new = _unseen(retrieve(view, ticker, query, RETRIEVED + len(stories)), stories)
        draft.note("documents_retrieved", len(new[:RETRIEVED]))
        documents += [each for each in new[:RETRIEVED] if not each.tone]
    stories += [from_document(view, ticker, each, model_path) for each in documents]
    # A routine filing may stand beside stories, but it is no sentiment by itself.
    routine = sum(each.tone == 0 for each in documents)
    return stories if len(stories) - routine > (own is not None) else []


def _unseen(documents: list[Document], stories: list[Story]) -> list[Document]:
    if not documents:
        return []
    seen = {key for each in stories for key in _keys(each.headline, each.citation.url)}
    return [each for each in documents if seen.isdisjoint(_keys(each.title, each.citation.url))]


def _keys(headline: str, url: str | None) -> set[str]:
    return set(filter(None, (headline.casefold(), url)))


def _describe_mood(draft: AssessmentBuilder, count: int, tone: float, change: float | None) -> None:
    draft.note("stories", count)
    draft.note("tone", tone, digits=2)
    draft.note("sentiment", by_side(tone, mood.CLEAR_TONE, "negative", "neutral", "positive"))
    trend = by_side(change or 0.0, mood.CLEAR_TONE, "deteriorating", "stable", "improving")
    draft.note("trend", trend)
    draft.note("tone_change", change, digits=2)
    if count > 1:
        text = "Coverage is {sentiment} and {trend}: a tone of {tone:+.2f} over {stories} stories."
        draft.say(text, "news", tone)


def _describe_stories(draft: AssessmentBuilder, stories: list[Story], stale: bool) -> None:
    ranked = sorted(stories, key=lambda story: -story.weight * (0.1 + abs(story.tone)))
    notable = [s for s in ranked if abs(s.tone) >= mood.CLEAR_TONE or s.impact >= EVENT_IMPACT]
    key_events = notable[:KEY_EVENTS] or ranked[:1]
    others = [story for story in ranked if story not in key_events][:OTHER_STORIES]
    draft.table("key_events", [story.row for story in key_events])
    draft.table("other_stories", [story.row for story in others])
    citations = [story.citation for story in key_events]
    if stale:
        citations = [each.model_copy(update={"stale": True}) for each in citations]
    draft.cite(*citations)
    lead = key_events[0]
    if len(stories) == 1 or (lead.impact >= EVENT_IMPACT and abs(lead.tone) >= mood.CLEAR_TONE):
        draft.note("key_event", lead.row["headline"])
        draft.note("key_event_date", lead.row["date"])
        text = "The main story, on {key_event_date}: “{key_event}”"
        draft.say(text, "news", lead.tone * lead.weight, citations[0])
