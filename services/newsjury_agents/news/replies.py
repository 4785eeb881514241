"""The one shape in which all five news agents answer."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from newsjury.agent import Analyze, abstain
from newsjury.events.assessment import Assessment, Citation, Theme
from newsjury.events.base import SignalType
from newsjury.events.item import Item
from newsjury.events.reading import Reading
from newsjury.events.result import AgentResult, LinkedTicker
from newsjury.governance.news.top_signal import urgency_of
from newsjury.market.snapshots.table import SnapshotView
from newsjury.numbers import clamp
from newsjury_agents.assessment_builder import AssessmentBuilder

IRRELEVANT_IMPACT, IRRELEVANT_CONFIDENCE = 0.05, 0.5
EVENT_FLOOR = 0.7
"""The minimum confidence in an event that the headline states, however unsure its tone."""
MAX_CITED_URL = 300


class Summary(NamedTuple):
    en: str
    zh: str


class News(NamedTuple):
    """What one agent is asked to judge: an item that has a reading, as all but reviews do."""

    agent_id: str
    item: Item
    reading: Reading
    view: SnapshotView

    def reply(
        self,
        signal_type: SignalType,
        summary: Summary,
        reasoning: str,
        *,
        impact: float,
        relevance: float,
        confidence: float | None = None,
        links: Sequence[LinkedTicker] = (),
        assess: Callable[["News", LinkedTicker], Assessment] | None = None,
    ) -> AgentResult:
        """`assess` is called for the links that are subjects, since only those get a card."""
        impact, subjects = clamp(impact, 0), {subject.ticker for subject in self.item.subjects}
        return AgentResult(
            agent_id=self.agent_id,
            item_id=self.item.id,
            signal_type=signal_type,
            urgency=urgency_of(impact),
            impact_score=impact,
            confidence_score=clamp(self.confidence() if confidence is None else confidence, 0),
            relevance=clamp(relevance, 0),
            tickers_linked=tuple(links),
            summary_en=summary.en,
            summary_zh=summary.zh,
            reasoning=reasoning,
            assessments=tuple(assess(self, e) for e in links if assess and e.ticker in subjects),
        )

    def not_relevant(self, why: Summary) -> AgentResult:
        """Its impact stays below the story's own, so that this reply never becomes the headline."""
        impact = min(IRRELEVANT_IMPACT, self.reading.impact / 2)
        confidence = min(IRRELEVANT_CONFIDENCE, self.confidence())
        return self.reply(
            "routine_news", why, "", impact=impact, relevance=0, confidence=confidence
        )

    def confidence(self, tone_confidence: float | None = None) -> float:
        """The model's confidence in the tone, raised where the headline states an event."""
        tone = self.reading.confidence if tone_confidence is None else tone_confidence
        return EVENT_FLOOR + (1 - EVENT_FLOOR) * tone**2 if self.reading.happenings else tone

    def builder_for(self, ticker: str) -> AssessmentBuilder:
        """An assessment builder that cites the item itself."""
        builder, item = AssessmentBuilder(ticker), self.item
        url = item.url if len(item.url or "") <= MAX_CITED_URL else None
        source = item.source or "news"
        builder.cite(
            Citation(kind=item.kind, subject=ticker, source=source, known_at=item.as_of, url=url)
        )
        return builder


Judge = Callable[[News], AgentResult]


def news_only(agent_id: str) -> Callable[[Judge], Analyze]:
    """Decorates the `analyze` of an agent that abstains from reviews, so that it gets `News`."""

    def analyze(judge: Judge, item: Item, snapshots: SnapshotView) -> AgentResult:
        if item.reading is None:
            return abstain(agent_id, item, "A review has no news to judge.")
        return judge(News(agent_id, item, item.reading, snapshots))

    return lambda judge: partial(analyze, judge)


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
