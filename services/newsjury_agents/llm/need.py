"""When a draft is worth a model's time, a second look, or a web search."""

from newsjury.events.assessment import Assessment
from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.events.roster import BUILT_IN
from newsjury.governance.news.critique import CLEAR_DIRECTION, IN_FIELD
from newsjury.governance.news.top_signal import AT_MOST_DIGEST

SURE = 0.6
"""Below this confidence in the tone, a story that states no known happening is unsure."""
MAY_BE_AN_ALERT = 0.5
BORDERLINE = (0.5, 0.7)
"""Around the impact at which a story becomes an alert."""
MAJOR = 0.8
DOUBTS = ("thin_coverage", "unsure_reading")


def needs_model(item: Item, draft: AgentResult, always: bool) -> bool:
    """For a news agent. Outside its field it has nothing to be unsure of."""
    if draft.status != "ok" or item.reading is None:
        return False
    return always or ((draft.relevance or 0.0) >= IN_FIELD and _is_open(item, draft))


def doubtful_coverage(item: Item, draft: AgentResult, always: bool) -> Assessment | None:
    """For `news_sentiment`: the first subject whose coverage is worth a model's time."""
    if not (always or item.reading is None or _is_open(item, draft)):
        return None
    return next((a for a in draft.assessments if always or set(DOUBTS) & set(a.flags)), None)


def is_borderline(impact: float, score: float, local_score: float) -> bool:
    """Near the line between a digest and an alert, or clearly against the local reading."""
    opposed = score * local_score < 0 and min(abs(score), abs(local_score)) >= CLEAR_DIRECTION
    return opposed or BORDERLINE[0] <= impact <= BORDERLINE[1]


def needs_search(item: Item, draft: AgentResult) -> bool:
    """A filing or an official notice is its own confirmation."""
    is_major = (draft.impact_score or 0.0) >= MAJOR and _is_fresh(item)
    return BUILT_IN[draft.agent_id].web_search and item.kind == "news" and is_major


def _is_open(item: Item, draft: AgentResult) -> bool:
    reading = item.reading
    assert reading
    if reading.confidence < SURE and not reading.happenings:
        return True
    return max(reading.impact, draft.impact_score or 0.0) >= MAY_BE_AN_ALERT and _is_fresh(item)


def _is_fresh(item: Item) -> bool:
    return AT_MOST_DIGEST.keys().isdisjoint(item.flags)
