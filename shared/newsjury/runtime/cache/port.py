"""The port to the cache of signals. Redis is the real one."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple, Protocol

from newsjury.errors import UserError
from newsjury.runtime.event_log.port import Partition


class CacheError(UserError):
    """The cache cannot be reached. Signals keep flowing, and it catches up later."""


def rank_of(as_of: datetime, signal_id: str = "") -> str:
    """Sorts as text, by `as_of` and then id. Without an id it precedes all of that instant."""
    return f"{as_of:%Y%m%d%H%M%S%f}{signal_id}"


class Listed(NamedTuple):
    """What a listing knows of a signal. A review has neither urgency nor type."""

    rank: str
    id: str
    urgency: str
    signal_type: str


class CachedSignal(NamedTuple):
    offset: int
    id: str
    rank: str
    """From `rank_of`. A ticker keeps its card of the highest rank."""
    value: bytes
    cards: Mapping[str, bytes]
    """By ticker."""
    linked: tuple[str, ...] = ()
    """Further tickers to list it under."""
    urgency: str = ""
    signal_type: str = ""

    @property
    def listed(self) -> Listed:
        return Listed(self.rank, self.id, self.urgency, self.signal_type)

    @property
    def tickers(self) -> list[str]:
        return sorted({*self.cards, *self.linked})


class Document(NamedTuple):
    """Something made from `snapshots`, such as the watchlist or a ticker's chart."""

    offset: int
    """Of the last record that changed it."""
    name: str
    value: bytes
    lasting: bool = False
    """Never leaves to make room for others."""


class Arrival(NamedTuple):
    event_id: int
    """Rises with each signal stored, and is not used again after a flush."""
    value: bytes


class Cache(Protocol):
    """Holds the newest signals, each ticker's newest card, and documents, all within bounds."""

    async def offsets(self, partitions: Sequence[Partition]) -> dict[Partition, int]:
        """How far each partition has been stored; 0 where nothing has."""

    async def store(
        self, partition: Partition, start: int, end: int, signals: Sequence[CachedSignal]
    ) -> bool:
        """Stores the signals found from offset `start` to `end`, and `end`, in one step.

        Returns False, and stores nothing, if the cache has not reached `start`: it was flushed.
        Offsets that it has passed are skipped, and the first signal of each id stays.
        """

    async def store_documents(
        self, partition: Partition, start: int, end: int, documents: Sequence[Document]
    ) -> bool:
        """As `store`, but a document replaces the one of its name."""

    async def signal(self, signal_id: str) -> bytes | None: ...

    async def signals(self, signal_ids: Sequence[str]) -> list[bytes | None]: ...

    async def card(self, ticker: str) -> bytes | None: ...

    async def cards(self, tickers: Sequence[str]) -> list[bytes | None]: ...

    async def document(self, name: str) -> bytes | None: ...

    async def listing(
        self, ticker: str | None, limit: int, *, since: str = "", before: str | None = None
    ) -> list[Listed]:
        """All signals or one ticker's, with `since <= rank < before`, highest rank first."""

    async def highest_card_rank(self) -> str:
        """Empty without cards. A card can outlast its signal, and so its place in the listing."""

    async def last_event_id(self) -> int:
        """0 while the cache is empty."""

    async def arrivals(self, after: int, limit: int) -> list[Arrival] | None:
        """The signals stored next after an event. None if some of them are gone, or may be."""

    async def latest(self, limit: int) -> list[bytes]:
        """The signals stored last, newest first."""

    async def wait(self, after: int, seconds: float) -> None:
        """Returns once a signal was stored after an event, or when the time is up."""

    async def clear(self) -> None:
        """Forgets everything, so that the writer fills it again."""
