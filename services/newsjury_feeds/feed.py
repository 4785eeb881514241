"""What a source is: a provider's limits, and the jobs that poll it."""

import datetime as dt
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum

from newsjury.runtime.settings import Settings
from newsjury_feeds.poll import Poll
from newsjury_feeds.provider import Provider

NO_WATCHLIST = "the watchlist is empty; `newsjury watch add TICKER` starts it"


class Stage(IntEnum):
    """A job's first poll waits for those of earlier stages about its ticker."""

    DATA = 0
    NEWS = 1
    REVIEW = 2
    CHATTER = 3
    """Social posts. Their providers are slow, and nothing waits for them."""


@dataclass(frozen=True)
class Job:
    """One thing that is polled again and again, with a cursor of its own."""

    name: str
    """Unique within its source. It is stored and shown, so it holds no secret."""
    fetch: Callable[[Poll], Awaitable[None]]
    every: dt.timedelta
    stage: Stage = Stage.NEWS
    ticker: str | None = None
    host: str = ""
    """Set where one source reads from unrelated sites, so that each is paced by itself."""


@dataclass(frozen=True)
class Feed(Provider):
    jobs: Callable[[Settings, Sequence[str]], Iterable[Job]]
    """The jobs for a watchlist."""
    idle: str = NO_WATCHLIST
    """The reason that is shown while the source has no job."""


def always(job: Job) -> Callable[[Settings, Sequence[str]], Iterable[Job]]:
    """For a source with one job, whatever is watched."""
    return lambda settings, watched: [job]
