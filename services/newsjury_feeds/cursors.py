"""What the feeds remember, on the compacted `cursors` topic."""

import asyncio
import datetime as dt
from typing import TypeVar

import structlog
from pydantic import ValidationError

from newsjury.events.base import Event, Time
from newsjury.runtime.event_log.port import Outgoing, append
from newsjury.runtime.event_log.scan import latest_records
from newsjury.runtime.service.context import Context
from newsjury.runtime.state.leader import StillOwner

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
    """The topic as its owner sees it. Nobody else writes to it meanwhile."""

    def __init__(
        self, context: Context, records: dict[bytes, bytes], still_owner: StillOwner
    ) -> None:
        self._context = context
        self._records = records
        self._still_owner = still_owner

    async def may_act(self) -> None:
        """Comes before each request and each write. A former owner waits here to be cancelled."""
        if not await self._still_owner():
            await asyncio.Event().wait()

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


async def open_store(context: Context, still_owner: StillOwner) -> Store:
    latest = await latest_records(context.log, context.topics.cursors)
    return Store(context, {key: record.value for key, record in latest.items()}, still_owner)
