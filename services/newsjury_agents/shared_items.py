"""Decodes each item once for all the agents of a process."""

from collections import OrderedDict
from dataclasses import dataclass

from pydantic import ValidationError

from newsjury.events.item import Item
from newsjury.runtime.event_log.port import Partition, Record

MAX_HELD = 2_000
"""An agent whose partition is with another replica never comes for its turn."""


@dataclass(slots=True)
class _Held:
    item: Item | None
    turns_left: int


class SharedItems:
    """Holds an item only from the first agent's turn to the last one's."""

    def __init__(self, agents: int) -> None:
        self._agents = agents
        self._held: OrderedDict[tuple[Partition, int], _Held] = OrderedDict()

    def take(self, record: Record) -> Item | None:
        """None for a record that is no item. The synthesizer makes it a dead letter."""
        place = record.partition, record.offset
        if (held := self._held.get(place)) is None:
            held = self._held[place] = _Held(_decode(record.value), self._agents)
        held.turns_left -= 1
        if not held.turns_left:
            del self._held[place]
        elif len(self._held) > MAX_HELD:
            self._held.popitem(last=False)
        return held.item


def _decode(value: bytes) -> Item | None:
    try:
        return Item.model_validate_json(value)
    except ValidationError:
        return None
