"""The one shape in which all five news agents answer."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from newsjury.events.assessment import Assessment, Citation, Theme
from newsjury.events.base import SignalType
from newsjury.events.item import Item
from newsjury.events.reading import Reading
from newsjury.events.result import AgentResult, LinkedTicker
from newsjury.governance.news.top_signal import urgency_of
from newsjury.numbers import clamp
from newsjury_agents.assessment_builder import AssessmentBuilder

NO_NEWS = "A review has no news to judge."
IRRELEVANT_IMPACT, IRRELEVANT_CONFIDENCE = 0.05, 0.5
EVENT_FLOOR = 0.7
"""The minimum confidence in an event that the headline states, however unsure its tone."""
MAX_CITED_URL = 300


class Summary(NamedTuple):
    en: str
    zh: str


def reply(
    agent_id: str,
    item: Item,
    signal_type: SignalType,
    summary: Summary,
    reasoning: str,
    *,
    impact: float,
    confidence: float,
    relevance: float,
    links: Sequence[LinkedTicker] = (),
    assess: Callable[[LinkedTicker], Assessment] | None = None,
) -> AgentResult:
    """`assess` is called for the links that are subjects, since only those get a card."""
    impact, subjects = clamp(impact, 0), {subject.ticker for subject in item.subjects}
    return AgentResult(
        agent_id=agent_id,
        item_id=item.id,
        signal_type=signal_type,
        urgency=urgency_of(impact),
        impact_score=impact,
        confidence_score=clamp(confidence, 0),
        relevance=clamp(relevance, 0),
        tickers_linked=tuple(links),
        summary_en=summary.en,
        summary_zh=summary.zh,
        reasoning=reasoning,
        assessments=tuple(assess(link) for link in links if assess and link.ticker in subjects),
    )


def not_relevant(agent_id: str, item: Item, reading: Reading, summary: Summary) -> AgentResult:
    """Its impact stays below the story's own, so that this reply never becomes the headline."""
    return reply(
        agent_id,
        item,
        "routine_news",
        summary,
        "",
        impact=min(IRRELEVANT_IMPACT, reading.impact / 2),
        confidence=min(IRRELEVANT_CONFIDENCE, confidence_in(reading)),
        relevance=0,
    )


def confidence_in(reading: Reading, tone_confidence: float | None = None) -> float:
    """The model's confidence in the tone, raised where the headline states an event."""
    confidence = reading.confidence if tone_confidence is None else tone_confidence
    return EVENT_FLOOR + (1 - EVENT_FLOOR) * confidence**2 if reading.happenings else confidence


def builder_for(item: Item, ticker: str) -> AssessmentBuilder:
    """An assessment builder that cites the item itself."""
    builder = AssessmentBuilder(ticker)
    url = item.url if len(item.url or "") <= MAX_CITED_URL else None
    source = item.source or "news"
    builder.cite(
        Citation(kind=item.kind, subject=ticker, source=source, known_at=item.as_of, url=url)
    )
    return builder


def scored(
    builder: AssessmentBuilder,
    link: LinkedTicker,
    confidence: float,
    theme: Theme,
    finding: str | None,
) -> Assessment:
    """A news agent's score is direction times impact. `finding` is a template for `say`."""
    score = link.direction * link.impact_score
    if finding:
        builder.say(finding, theme, score)
    return builder.assessment(score, confidence)
