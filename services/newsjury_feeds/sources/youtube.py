"""The titles and descriptions of new videos on chosen YouTube channels, as social posts."""

from collections.abc import Iterator, Sequence

from newsjury.events.facts.context import SocialPost
from newsjury.events.news import NewsItem
from newsjury.formats.importers.context.social import TEXT_CHARS
from newsjury.reading.linking.links import link
from newsjury.runtime.settings import Settings
from newsjury_feeds.feed import Feed, Job, Stage
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import MINUTE

DESCRIPTION_CHARS = 300
"""Further down come the sponsors, and the channel's pages on Facebook and Spotify."""


def _jobs(settings: Settings, watched: Sequence[str]) -> list[Job]:
    return [Job(name, _fetch, 15 * MINUTE, Stage.SOCIAL) for name in settings.youtube_channels]


async def _fetch(poll: Poll) -> None:
    url = f"{poll.settings.youtube_url}/feeds/videos.xml"
    if source := await poll.get_if_changed(url, {"channel_id": poll.job_name}):
        poll.facts += [post for video in poll.news_in(source) for post in _posts(poll, video)]


def _posts(poll: Poll, video: NewsItem) -> Iterator[SocialPost]:
    if not (video.id and video.published_at):
        return
    description = (video.body or "")[:DESCRIPTION_CHARS]
    for named in link(poll.known, video.headline, description):
        yield SocialPost(
            subject=named.ticker,
            source="youtube",
            known_at=video.published_at,
            platform="youtube",
            id=video.id,
            text=f"{video.headline} {description}"[:TEXT_CHARS].rstrip(),
            author=video.source,
            url=video.url,
        )


FEED = Feed("youtube", _jobs, idle="no channel is named in NEWSJURY_YOUTUBE_CHANNELS")
