"""The port to the cache of signals. Redis is the real one."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from newsjury.errors import UserError
from newsjury.runtime.log import Partition


class CacheError(UserError):
    """The cache cannot be reached. Signals keep flowing, and it catches up later."""


class CachedSignal(NamedTuple):
    offset: int
    id: str
    rank: str
    """Sorts as text, by `as_of` and then id. A ticker keeps its card of the highest rank."""
    value: bytes
    cards: Mapping[str, bytes]
    """By ticker."""


class Cache(Protocol):
    """Holds the newest signals, up to a count, and each ticker's newest card."""

    async def offsets(self, partitions: Sequence[Partition]) -> dict[Partition, int]:
        """How far each partition has been stored; 0 where nothing has."""

    async def store(
        self, partition: Partition, start: int, end: int, signals: Sequence[CachedSignal]
    ) -> bool:
        """Stores the signals found from offset `start` to `end`, and `end`, in one step.

        Returns False, and stores nothing, if the cache has not reached `start`: it was flushed.
        Offsets that it has passed are skipped, and the first signal of each id stays.
        """

    async def signal(self, signal_id: str) -> bytes | None: ...

    async def card(self, ticker: str) -> bytes | None: ...

    async def clear(self) -> None:
        """Forgets everything, so that the writer fills it again."""
