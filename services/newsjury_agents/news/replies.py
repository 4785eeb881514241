"""The one shape in which all five news agents answer."""

from collections.abc import Iterable, Sequence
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
OUTSIDE_IMPACT, OUTSIDE_CONFIDENCE = 0.05, 0.5
STATED_FACT = 0.7
"""The least confidence in a happening that the headline states, however unsure its tone."""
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
    assessments: Iterable[Assessment] = (),
) -> AgentResult:
    impact = clamp(impact, 0)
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
        assessments=tuple(assessments),
    )


def outside_field(agent_id: str, item: Item, reading: Reading, summary: Summary) -> AgentResult:
    """Never above the story's own impact, so that "nothing here" never becomes the headline."""
    return reply(
        agent_id,
        item,
        "routine_news",
        summary,
        "",
        impact=min(OUTSIDE_IMPACT, reading.impact / 2),
        confidence=min(OUTSIDE_CONFIDENCE, confidence_in(reading)),
        relevance=0,
    )


def confidence_in(reading: Reading, tone_confidence: float | None = None) -> float:
    """The model's confidence in the tone, raised where the wording says what happened."""
    confidence = reading.confidence if tone_confidence is None else tone_confidence
    return STATED_FACT + (1 - STATED_FACT) * confidence**2 if reading.happenings else confidence


def on_subjects(item: Item, links: Iterable[LinkedTicker]) -> list[LinkedTicker]:
    """Only subjects get a card, so only they are worth an assessment."""
    subjects = {subject.ticker for subject in item.subjects}
    return [link for link in links if link.ticker in subjects]


def news_sheet(item: Item, ticker: str) -> AssessmentBuilder:
    """A worksheet that cites the item itself."""
    sheet = AssessmentBuilder(ticker)
    url = item.url if len(item.url or "") <= MAX_CITED_URL else None
    source = item.source or "news"
    sheet.cite(
        Citation(kind=item.kind, subject=ticker, source=source, known_at=item.as_of, url=url)
    )
    return sheet


def concluded(
    sheet: AssessmentBuilder,
    link: LinkedTicker,
    confidence: float,
    theme: Theme,
    finding: str | None,
) -> Assessment:
    """A news agent's score is direction times impact. `finding` is a template of the sheet's."""
    score = link.direction * link.impact_score
    if finding:
        sheet.say(finding, theme, score)
    return sheet.assessment(score, confidence)
