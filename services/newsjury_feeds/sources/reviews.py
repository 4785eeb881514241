"""A review of each watched ticker, once after each of its sessions. It calls no provider."""

from newsjury.events.news import NewsItem
from newsjury.market.bars.columns import day_of
from newsjury_feeds.feed import Feed, Stage, per_ticker
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import HOUR, MINUTE
from newsjury_feeds.sessions import Session, last_session

MAX_WAIT_FOR_BAR = 4 * HOUR
MAX_BAR_AGE_DAYS = 14
"""A ticker whose last bar is more days old than this has no live feed, so no bar is awaited."""


async def _fetch(poll: Poll) -> None:
    session = last_session(poll.ticker, poll.now)
    if poll.cursor.mark < session.date.isoformat():
        if _awaits_its_bar(poll, session):
            return
        review = NewsItem(
            kind="review",
            id=f"review-{poll.ticker}-{session.date}",
            tickers=(poll.ticker,),
            source="scheduled review",
            published_at=poll.now,
            metadata={"session": session.date.isoformat()},
        )
        poll.news.append(review)
        poll.remember(mark=session.date.isoformat())
    poll.again_at = session.next_close


def _awaits_its_bar(poll: Poll, session: Session) -> bool:
    days = poll.known.bars(poll.ticker).rows["day"]
    is_behind = len(days) > 0 and 0 < day_of(session.date) - int(days.max()) <= MAX_BAR_AGE_DAYS
    return is_behind and poll.now < session.close + MAX_WAIT_FOR_BAR


FEED = Feed("reviews", per_ticker(_fetch, MINUTE, Stage.REVIEW))
