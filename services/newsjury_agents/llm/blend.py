"""Turns a model's numbers into an agent's, limited by the local reading.

A model may weaken any score. It may strengthen one, or reverse it, only by `max_shift`, so
text that talks a model into an extreme answer cannot get an extreme result.
"""

import math

from newsjury.events.assessment import Assessment, Value
from newsjury.events.result import AgentResult, LinkedTicker
from newsjury.governance.lenses.fresh_news_guard import MAJOR_IMPACT
from newsjury.governance.news.critique import IN_FIELD
from newsjury.governance.news.top_signal import ANCHOR, urgency_of
from newsjury.numbers import clamp
from newsjury_agents.llm.opinion import Opinion


class ShiftCap:
    """Caps a model's number at `max_shift` past the local one, and records whether it had to."""

    def __init__(self, max_shift: float) -> None:
        self._max_shift = max_shift
        self.has_capped = False

    def apply(self, asked: float, local: float) -> float:
        bound = clamp(self._max_shift + (abs(local) if asked * local > 0 else 0.0))
        self.has_capped |= abs(clamp(asked)) > bound
        return clamp(asked, -bound, bound)


def local_scores(draft: AgentResult) -> dict[str, float]:
    """The local score of each company that a model may score, the main company first."""
    scores = {link.ticker: link.direction * link.impact_score for link in draft.tickers_linked}
    return scores | {each.ticker: each.score for each in draft.assessments}


def blended(draft: AgentResult, opinion: Opinion, cap: ShiftCap) -> AgentResult:
    """A news agent's draft with the model's numbers. The draft's text is kept."""
    relevance, local_impact = draft.relevance or 0.0, draft.impact_score or 0.0
    if opinion.relevance is not None and draft.agent_id != ANCHOR:
        relevance = cap.apply(opinion.relevance, relevance)
    if relevance < IN_FIELD:  # The highest impact sets the headline, whatever its relevance.
        impact = min(opinion.strength, local_impact)
    else:
        impact = cap.apply(opinion.strength, local_impact)
    local = local_scores(draft)
    asked = dict.fromkeys(list(local)[:1], opinion.score) | opinion.tickers
    scores = {
        ticker: cap.apply(asked[ticker], local[ticker]) for ticker in local if ticker in asked
    }
    confidence = draft.confidence_score if opinion.confidence is None else opinion.confidence
    main = next(iter(local), None)
    is_inconsistent = opinion.signal_type == "routine_news" and impact >= MAJOR_IMPACT
    signal_type = None if relevance < IN_FIELD or is_inconsistent else opinion.signal_type
    changes = {
        "signal_type": signal_type or draft.signal_type,
        "urgency": urgency_of(impact),
        "impact_score": clamp(impact),
        "confidence_score": confidence,
        "relevance": relevance,
        "tickers_linked": tuple(
            _relinked(link, scores[link.ticker], impact if link.ticker == main else 0.0, cap)
            if link.ticker in scores
            else link
            for link in draft.tickers_linked
        ),
        "assessments": tuple(
            rescored(each, scores[each.ticker], opinion.confidence, cap)
            if each.ticker in scores
            else each
            for each in draft.assessments
        ),
    }
    return draft.model_copy(update=changes)


def rescored(
    local: Assessment, score: float, confidence: float | None, cap: ShiftCap
) -> Assessment:
    """A finding that the new score contradicts is no longer quoted as a reason."""
    changes = {
        "score": score,
        "values": (*local.values, Value(name="local_score", value=local.score)),
        "findings": tuple(
            finding.model_copy(update={"direction": score})
            if math.isclose(finding.direction, local.score)
            else finding
            for finding in local.findings
            if finding.direction * score >= 0 or finding.direction * local.score <= 0
        ),
    }
    if confidence is not None:
        changes["confidence"] = cap.apply(confidence, local.confidence)
    return local.model_copy(update=changes)


def _relinked(link: LinkedTicker, score: float, story_impact: float, cap: ShiftCap) -> LinkedTicker:
    """A score is direction times impact, so a major story of mixed sign keeps its impact."""
    if link.impact_score >= MAJOR_IMPACT and link.direction * score < 0:
        cap.has_capped = True  # The fresh news guard reads this link: no model may reverse it.
        return link
    impact = clamp(max(abs(score), story_impact))
    direction = clamp(score / impact) if impact else 0.0
    return link.model_copy(update={"impact_score": impact, "direction": direction})
