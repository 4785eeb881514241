"""The join of one partition of `items` with the same partition of `results`.

What an item is decided with depends on the two logs alone, never on when or in which
interleaving they are read. So any reader that starts from a checkpoint gets the same signals.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from newsjury.events.item import Item
from newsjury.events.result import AgentResult, Deadline
from newsjury.events.roster import AgentSpec


class Checkpoint(NamedTuple):
    """Where to start reading both topics. The two offsets are only valid together."""

    items: int
    results: int


class Closed(NamedTuple):
    """An item that is ready to be decided."""

    offset: int
    item: Item
    results: tuple[AgentResult, ...]
    missing: tuple[str, ...]


class GapError(Exception):
    """Offsets were skipped, and going on would lose those records."""


@dataclass(slots=True)
class _Entry:
    item: Item | None = None
    early: list[AgentResult | Deadline] = field(default_factory=list)
    """Records read before the item. They cannot be checked without it."""
    results: dict[str, AgentResult] = field(default_factory=dict)
    missing: dict[str, AgentSpec] = field(default_factory=dict)
    """The expected agents that have not answered."""
    first_record: int | None = None
    """The offset in `results` of the first record about this item."""
    closed: bool = False
    confirmed: bool = False


class Join:
    def __init__(self, start: Checkpoint) -> None:
        self.next_item, self.next_result = start
        self.unused: Counter[str] = Counter()
        """How many results no signal used, by reason."""
        self._unconfirmed_from = start.items
        """Every item below this offset has had its outputs confirmed."""
        self._entries: dict[int, _Entry] = {}
        self._open: dict[int, _Entry] = {}

    def read_item(self, offset: int, item: Item | None) -> Closed | None:
        """`None` stands for a repeat or a record that is no item. The caller confirms it."""
        if offset != self.next_item:
            raise GapError(f"expected item {self.next_item}, got {offset}")
        self.next_item += 1
        entry = self._entries.setdefault(offset, _Entry())
        early, entry.early = entry.early, []
        if item is None:
            entry.closed = True
            return None
        entry.item, entry.missing = item, {spec.agent_id: spec for spec in item.expected}
        self._open[offset] = entry
        closed = None if item.expected else self._close(offset, item)
        for record in early:
            closed = self._take(offset, entry, record) or closed
        return closed

    def read_result(self, offset: int, record: AgentResult | Deadline | None) -> Closed | None:
        """`None` stands for a record that is neither a result nor a deadline."""
        if offset != self.next_result:
            raise GapError(f"expected result {self.next_result}, got {offset}")
        self.next_result += 1
        if record is None or record.item_offset is None:
            return None
        if record.item_offset < self._unconfirmed_from:
            self._count(record, "late")
            return None
        entry = self._entries.setdefault(record.item_offset, _Entry())
        if entry.first_record is None:
            entry.first_record = offset
        if record.item_offset >= self.next_item:
            entry.early.append(record)
            return None
        return self._take(record.item_offset, entry, record)

    def confirm(self, offset: int) -> None:
        """Records that the log has confirmed this item's outputs."""
        self._entries[offset].confirmed = True
        while (lowest := self._entries.get(self._unconfirmed_from)) and lowest.confirmed:
            del self._entries[self._unconfirmed_from]
            self._unconfirmed_from += 1

    def checkpoint(self) -> Checkpoint:
        """Confirmed items after the first unconfirmed one are decided again, to the same bytes."""
        firsts = (e.first_record for e in self._entries.values() if e.first_record is not None)
        return Checkpoint(self._unconfirmed_from, min(firsts, default=self.next_result))

    def waiting(self) -> Iterator[tuple[int, Item, list[AgentSpec]]]:
        """Each open item, in order, with the agents that it still waits for."""
        for offset, entry in self._open.items():
            if entry.item:
                yield offset, entry.item, list(entry.missing.values())

    @property
    def open_count(self) -> int:
        return len(self._open)

    def _take(self, offset: int, entry: _Entry, record: AgentResult | Deadline) -> Closed | None:
        item = entry.item
        if entry.closed or item is None:
            self._count(record, "late")
        elif record.item_id != item.id:
            self._count(record, "wrong_item")
        elif isinstance(record, Deadline):
            return self._close(offset, item)
        elif record.agent_id in entry.results:
            self._count(record, "repeat")
        elif record.agent_id not in entry.missing:
            self._count(record, "unexpected_agent")
        else:
            entry.results[record.agent_id] = record
            del entry.missing[record.agent_id]
            if not entry.missing:
                return self._close(offset, item)
        return None

    def _close(self, offset: int, item: Item) -> Closed:
        entry = self._open.pop(offset)
        closed = Closed(offset, item, tuple(entry.results.values()), tuple(entry.missing))
        entry.closed, entry.item, entry.results, entry.missing = True, None, {}, {}
        return closed

    def _count(self, record: AgentResult | Deadline, reason: str) -> None:
        if isinstance(record, AgentResult):
            self.unused[reason] += 1
