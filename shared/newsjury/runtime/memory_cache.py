"""The cache in memory, for running without servers."""

from collections.abc import Sequence

from newsjury.runtime.cache import CachedSignal
from newsjury.runtime.log import Partition


class MemoryCache:
    def __init__(self, max_signals: int) -> None:
        self._max_signals = max_signals
        self._offsets: dict[Partition, int] = {}
        self._signals: dict[str, bytes] = {}
        self._cards: dict[str, tuple[str, bytes]] = {}

    async def offsets(self, partitions: Sequence[Partition]) -> dict[Partition, int]:
        return {partition: self._offsets.get(partition, 0) for partition in partitions}

    async def store(
        self, partition: Partition, start: int, end: int, signals: Sequence[CachedSignal]
    ) -> bool:
        reached = self._offsets.get(partition, 0)
        if reached < start:
            return False
        for signal in signals:
            if signal.offset >= reached and signal.id not in self._signals:
                self._add(signal)
        self._offsets[partition] = max(reached, end)
        return True

    async def signal(self, signal_id: str) -> bytes | None:
        return self._signals.get(signal_id)

    async def card(self, ticker: str) -> bytes | None:
        return self._cards[ticker][1] if ticker in self._cards else None

    async def clear(self) -> None:
        self._offsets.clear()
        self._signals.clear()
        self._cards.clear()

    def _add(self, signal: CachedSignal) -> None:
        self._signals[signal.id] = signal.value
        if len(self._signals) > self._max_signals:
            del self._signals[next(iter(self._signals))]
        for ticker, card in signal.cards.items():
            if ticker not in self._cards or signal.rank > self._cards[ticker][0]:
                self._cards[ticker] = signal.rank, card
