"""The feeds' state, on the compacted `cursors` topic."""

import datetime as dt

from newsjury.events.base import Event, Time


class Cursor(Event):
    """One job's progress. Its key is `cursor/<source>/<job>`."""

    started_at: Time | None = None
    """The time of the first poll that succeeded."""
    polled_at: Time | None = None
    """The time of the latest poll that succeeded."""
    item_at: Time | None = None
    """The time of the latest poll that brought anything new."""
    due_at: Time | None = None
    failures: int = 0
    error: str = ""
    etag: str = ""
    modified: str = ""
    mark: str = ""
    """The source's own position, such as the newest id."""
    seen: tuple[str, ...] = ()
    """Digests of recent stories."""


class Allowance(Event):
    """The credits spent with a provider today, and any pause that it asked for.

    Its key is `allowance/<provider>`.
    """

    day: dt.date | None = None
    spent: int = 0
    paused_until: Time | None = None
