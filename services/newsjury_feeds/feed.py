"""What a source is: a provider's limits, and the jobs that poll it."""

from __future__ import annotations

import datetime as dt
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING

from newsjury.runtime.settings import Settings

if TYPE_CHECKING:
    from newsjury_feeds.poll import Poll

MINUTE, HOUR, DAY = dt.timedelta(minutes=1), dt.timedelta(hours=1), dt.timedelta(days=1)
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
class Feed:
    name: str
    jobs: Callable[[Settings, Sequence[str]], Iterable[Job]]
    """The jobs for a watchlist."""
    idle: str = NO_WATCHLIST
    """Why there may be no job."""
    needs: tuple[str, ...] = ()
    """The settings without which it is off."""
    extra: str = ""
    """The optional package without which it is off."""
    pace: float = 1.0
    """The least seconds between two requests."""
    daily_cap: str = ""
    """The setting that limits its credits in a UTC day."""


def always(job: Job) -> Callable[[Settings, Sequence[str]], Iterable[Job]]:
    """For a source with one job, whatever is watched."""
    return lambda settings, watched: [job]


def variable(setting: str) -> str:
    return f"NEWSJURY_{setting.upper()}"
