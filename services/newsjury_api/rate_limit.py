"""A token bucket for each client."""

import time
from collections.abc import Callable

from cachetools import LRUCache

MAX_CLIENTS = 10_000


class RateLimit:
    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._capacity = per_minute
        self._per_second = per_minute / 60
        self._clock = clock
        self._buckets: LRUCache[str, tuple[float, float]] = LRUCache(MAX_CLIENTS)
        """For each client, its tokens left and the time of its last request."""

    def take(self, client: str) -> float:
        """0 if the request may go ahead; otherwise the seconds until one may."""
        now = self._clock()
        tokens, seen = self._buckets.get(client, (self._capacity, now))
        tokens = min(self._capacity, tokens + (now - seen) * self._per_second)
        self._buckets[client] = (tokens - 1 if tokens >= 1 else tokens), now
        return max(1 - tokens, 0) / self._per_second
