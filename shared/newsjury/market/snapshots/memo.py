"""The results that a table keeps for `SnapshotView.cached`."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from cachetools import LRUCache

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
    """The table's version when the value was computed."""
    nbytes: int


def size_of(value: object) -> int:
    # A pydantic model has no `nbytes`, and a failed `getattr` on one is slow.
    return 0 if isinstance(value, Model) else getattr(value, "nbytes", 0)


class Memos(LRUCache[Hashable, Memo]):
    """The most recently used results, bounded by count and by size."""

    def __init__(self) -> None:
        super().__init__(MEMO_BYTES, getsizeof=lambda memo: min(memo.nbytes, MEMO_BYTES))

    def put(self, key: Hashable, memo: Memo) -> None:
        self[key] = memo
        if len(self) > MEMO_ENTRIES:
            self.popitem()
