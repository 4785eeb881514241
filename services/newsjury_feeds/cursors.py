"""What the feeds remember, on the compacted `cursors` topic."""

import datetime as dt
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

import structlog
from pydantic import ValidationError

from newsjury.events.base import Event, Time
from newsjury.runtime.context import Context
from newsjury.runtime.log import Outgoing, append

E = TypeVar("E", bound=Event)

logger = structlog.get_logger()


class Cursor(Event):
    """How far one job has come. Its key is `cursor/<source>/<job>`."""

    started_at: Time | None = None
    """The first poll that succeeded."""
    polled_at: Time | None = None
    """The latest poll that succeeded."""
    item_at: Time | None = None
    """The latest poll that brought anything new."""
    due_at: Time | None = None
    failures: int = 0
    error: str = ""
    etag: str = ""
    modified: str = ""
    mark: str = ""
    """The source's own note of its place, such as the newest id."""
    seen: tuple[str, ...] = ()
    """Digests of recent stories."""


class Allowance(Event):
    """What a provider still lets us do. Its key is `allowance/<provider>`."""

    day: dt.date | None = None
    spent: int = 0
    paused_until: Time | None = None


class Store:
    """The topic as the lease's holder sees it. Nobody else writes to it meanwhile."""

    def __init__(
        self,
        context: Context,
        records: Mapping[bytes, bytes],
        may_act: Callable[[], Awaitable[None]],
    ) -> None:
        self.may_act = may_act
        """Returns only while this replica holds the lease."""
        self._context = context
        self._records = dict(records)

    def get(self, key: str, model: type[E]) -> E:
        try:
            return model.model_validate_json(self._records.get(key.encode()) or b"{}")
        except ValidationError:
            logger.warning("an unreadable record of the feeds is started anew", key=key)
            return model()

    async def put(self, key: str, value: Event) -> None:
        await self.may_act()
        record = Outgoing(self._context.topics.cursors, key.encode(), value.encode())
        await append(self._context.log, [record])
        self._records[key.encode()] = value.encode()
