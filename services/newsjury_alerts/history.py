"""What each destination was last sent, so that it is not sent the same again."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from cachetools import FIFOCache

from newsjury.events.base import Event, Time, Urgency
from newsjury_alerts.alert import Ratings

MAX_ENTRIES = 50_000


class LastAlert(Event):
    """The last alert about a story or a ticker."""

    as_of: Time
    urgency: Urgency | None = None
    direct: bool = True
    """False if the ticker was only linked to the story."""


class LastRatings(Event):
    """The ratings from which a ticker's next change is measured."""

    as_of: Time
    ratings: Ratings


Entry = LastAlert | LastRatings
E = TypeVar("E", LastAlert, LastRatings)

ENTRY_TYPES: dict[str, type[Entry]] = {
    "story": LastAlert,
    "ticker": LastAlert,
    "ratings": LastRatings,
}
"""Each entry's type, by the first part of its key, which is `kind/destination/subject`."""


class History(FIFOCache[str, Entry]):
    """Calls `save` with each change. When it is full, the entry written longest ago is deleted."""

    def __init__(
        self,
        save: Callable[[str, Entry | None], None],
        stored: Iterable[tuple[str, Entry]] = (),
        limit: int = MAX_ENTRIES,
    ) -> None:
        super().__init__(limit)
        self._save = save
        self.update(stored)

    def find(self, key: str, entry_type: type[E]) -> E | None:
        entry = self.get(key)
        return entry if isinstance(entry, entry_type) else None

    def put(self, key: str, entry: Entry) -> None:
        self[key] = entry
        self._save(key, entry)

    def popitem(self) -> tuple[str, Entry]:
        key, entry = super().popitem()
        self._save(key, None)
        return key, entry
