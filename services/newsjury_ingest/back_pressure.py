"""Keeps a backlog in `news`, so that every later stage has bounded memory."""

from newsjury.runtime.event_log.port import Partition
from newsjury.runtime.service.context import Context
from newsjury_ingest import metrics

RECHECK_SECONDS = 0.05


class BackPressure:
    def __init__(self, context: Context, items: list[Partition]) -> None:
        self._context = context
        self._items = items
        self._room = 0

    def spend(self, count: int) -> None:
        """Counts items against the room left, as if all had gone to the fullest partition."""
        self._room -= count

    async def room(self) -> int:
        """How many more items may be sent now. Asks the log only when the last answer is spent."""
        if self._room <= 0:
            self._room = self._context.settings.max_items_in_flight - await self._in_flight()
            metrics.BACK_PRESSURE.set(self._room <= 0)
        if self._room <= 0:
            await self._context.sleep(RECHECK_SECONDS)
        return max(self._room, 0)

    async def _in_flight(self) -> int:
        log = self._context.log
        checkpoint = await log.committed(self._context.topics.group("synthesizer"))
        starts, ends = await log.starts(self._items), await log.ends(self._items)
        return max(ends[p] - max(checkpoint.get(p, 0), starts[p]) for p in self._items)
