"""The results that a table keeps for `SnapshotView.cached`."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Any, NamedTuple

from newsjury.events.base import Model

MEMO_ENTRIES = 15_000
MEMO_BYTES = 48_000_000
"""The budget for cached results that state their size in `nbytes`, such as price histories."""


class Memo(NamedTuple):
    value: Any
    args: tuple[Any, ...]
    valid_from: float
    valid_until: float
    kinds: set[str]
    """The kinds of fact that were read to compute the value."""
    version: int
    """The table's version at the time."""
    nbytes: int


def size_of(value: object) -> int:
    # A model states no size, and is slow to say that it lacks an attribute.
    return 0 if isinstance(value, Model) else getattr(value, "nbytes", 0)


class Memos:
    """The most recently used results, bounded by count and by size."""

    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, Memo] = OrderedDict()
        self._bytes = 0

    def get(self, key: Hashable) -> Memo | None:
        memo = self._entries.get(key)
        if memo is not None:
            self._entries.move_to_end(key)
        return memo

    def put(self, key: Hashable, memo: Memo) -> None:
        self._drop(key)
        self._entries[key] = memo
        self._bytes += memo.nbytes
        while len(self._entries) > MEMO_ENTRIES or self._bytes > MEMO_BYTES:
            self._drop(next(iter(self._entries)))

    def _drop(self, key: Hashable) -> None:
        if memo := self._entries.pop(key, None):
            self._bytes -= memo.nbytes
