"""Fresh news guard: bars that predate a major story cannot argue against it."""

from collections.abc import Mapping

from newsjury.events.card import Rating
from newsjury.events.item import Item, Subject
from newsjury.events.result import LinkedTicker
from newsjury.governance.evidence import Evidence, FreshNews
from newsjury.governance.lenses.rule import Outcome
from newsjury.numbers import settle

MAJOR_IMPACT = 0.60
SIDES: Mapping[Rating, int] = {"strong_buy": 1, "buy": 1, "sell": -1}


def fresh_news(item: Item, subject: Subject, link: LinkedTicker | None) -> tuple[FreshNews, ...]:
    """The major stories since the subject's last bar: this item, and the strongest earlier one."""
    stories = []
    if link and not _already_traded_on(item, subject):
        stories.append(FreshNews(link.impact_score, link.direction, item.novelty))
    if earlier := subject.unpriced_story:
        stories.append(FreshNews(earlier.impact, earlier.tone, earlier_headline=earlier.headline))
    return tuple(story for story in stories if settle(story.impact) >= MAJOR_IMPACT)


def fresh_news_guard(score: float, rating: Rating, evidence: Evidence) -> Outcome | None:
    why = news_against(SIDES.get(rating, 0), evidence)
    return Outcome("fresh_news_guard", why, "stand_aside") if why else None


def news_against(side: int, evidence: Evidence) -> str | None:
    """Describes the fresh story that opposes a long (+1) or a short (-1), if there is one."""
    for story in evidence.fresh_news:
        if side * settle(story.direction) < 0:
            which = f'"{story.earlier_headline}"' if story.earlier_headline else "this story"
            return (
                f"the prices predate {which}, which is {'bad' if side > 0 else 'good'} news "
                f"(impact {story.impact:.2f}, direction {story.direction:+.2f})"
            )
    return None


def _already_traded_on(item: Item, subject: Subject) -> bool:
    """An old story that arrives after a later close is in the bars."""
    if "stale_news" not in item.flags or not item.published_at or not subject.last_bar_at:
        return False
    return subject.last_bar_at > (item.updated_at or item.published_at)
