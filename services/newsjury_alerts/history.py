"""What each destination has been told, so that it is not told again."""

from collections import OrderedDict
from collections.abc import Iterable
from typing import TypeVar

from newsjury.events.base import Event, Time, Urgency
from newsjury_alerts.alert import Ratings

MAX_NOTES = 50_000


class Told(Event):
    """The last alert about a story or a ticker."""

    as_of: Time
    urgency: Urgency | None = None
    direct: bool = True
    """False if the ticker was only linked to the story."""


class Rated(Event):
    """The ratings from which a ticker's next change is measured."""

    as_of: Time
    ratings: Ratings


Note = Told | Rated
N = TypeVar("N", Told, Rated)

NOTE_TYPES: dict[str, type[Note]] = {"story": Told, "ticker": Told, "ratings": Rated}
"""By the first part of a note's key, which is `kind/destination/subject`."""


class Notes:
    """Bounded: the note that was written longest ago is the first to go."""

    def __init__(self, notes: Iterable[tuple[str, Note]] = (), limit: int = MAX_NOTES) -> None:
        self._notes = OrderedDict(notes)
        self._limit = limit
        self._changes: dict[str, Note | None] = {}

    def get(self, key: str, note_type: type[N]) -> N | None:
        note = self._notes.get(key)
        return note if isinstance(note, note_type) else None

    def put(self, key: str, note: Note) -> None:
        self._notes[key] = self._changes[key] = note
        self._notes.move_to_end(key)
        while len(self._notes) > self._limit:
            self._changes[self._notes.popitem(last=False)[0]] = None

    def take_changes(self) -> dict[str, Note | None]:
        """All since the last call. None stands for a note that is gone."""
        changes, self._changes = self._changes, {}
        return changes
