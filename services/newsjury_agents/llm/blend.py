"""Turns a model's numbers into an agent's, within reach of the local reading.

A model may weaken any score. It may strengthen one, or turn it round, only by `max_shift`, so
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


class Leash:
    def __init__(self, max_shift: float) -> None:
        self._max_shift = max_shift
        self.pulled = False

    def hold(self, asked: float, local: float) -> float:
        reach = clamp(self._max_shift + (abs(local) if asked * local > 0 else 0.0))
        self.pulled |= abs(clamp(asked)) > reach
        return clamp(asked, -reach, reach)


def local_scores(draft: AgentResult) -> dict[str, float]:
    """The companies that a model may score, the main one first. It cannot add to them."""
    scores = {link.ticker: link.direction * link.impact_score for link in draft.tickers_linked}
    return scores | {each.ticker: each.score for each in draft.assessments}


def blended(draft: AgentResult, opinion: Opinion, leash: Leash) -> AgentResult:
    """A news agent's draft with the model's numbers. Its words are left as they are."""
    relevance, local_impact = draft.relevance or 0.0, draft.impact_score or 0.0
    if opinion.relevance is not None and draft.agent_id != ANCHOR:
        relevance = leash.hold(opinion.relevance, relevance)
    if relevance < IN_FIELD:  # The highest impact sets the headline, whatever its relevance.
        impact = min(opinion.strength, local_impact)
    else:
        impact = leash.hold(opinion.strength, local_impact)
    local = local_scores(draft)
    asked = dict.fromkeys(list(local)[:1], opinion.score) | opinion.tickers
    scores = {
        ticker: leash.hold(asked[ticker], local[ticker]) for ticker in local if ticker in asked
    }
    confidence = draft.confidence_score if opinion.confidence is None else opinion.confidence
    main = next(iter(local), None)
    is_muddled = opinion.signal_type == "routine_news" and impact >= MAJOR_IMPACT
    signal_type = None if relevance < IN_FIELD or is_muddled else opinion.signal_type
    changes = {
        "signal_type": signal_type or draft.signal_type,
        "urgency": urgency_of(impact),
        "impact_score": clamp(impact),
        "confidence_score": confidence,
        "relevance": relevance,
        "tickers_linked": tuple(
            _relinked(link, scores[link.ticker], impact if link.ticker == main else 0.0, leash)
            if link.ticker in scores
            else link
            for link in draft.tickers_linked
        ),
        "assessments": tuple(
            rescored(each, scores[each.ticker], opinion.confidence, leash)
            if each.ticker in scores
            else each
            for each in draft.assessments
        ),
    }
    return draft.model_copy(update=changes)


def rescored(local: Assessment, score: float, confidence: float | None, leash: Leash) -> Assessment:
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
        changes["confidence"] = leash.hold(confidence, local.confidence)
    return local.model_copy(update=changes)


def _relinked(link: LinkedTicker, score: float, story_impact: float, leash: Leash) -> LinkedTicker:
    """A score is direction times impact, so a major story of mixed sign keeps its impact."""
    if link.impact_score >= MAJOR_IMPACT and link.direction * score < 0:
        leash.pulled = True  # The fresh news guard reads this link, and a model cannot turn it.
        return link
    impact = clamp(max(abs(score), story_impact))
    direction = clamp(score / impact) if impact else 0.0
    return link.model_copy(update={"impact_score": impact, "direction": direction})
