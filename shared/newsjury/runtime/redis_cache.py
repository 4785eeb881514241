"""The cache port on Redis."""

import re
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import Any, cast
from urllib.parse import urlsplit

from redis import RedisError
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from newsjury.runtime.cache import CachedSignal, CacheError
from newsjury.runtime.log import Partition
from newsjury.runtime.settings import Settings

# ARGV: prefix, partition, start, end, most signals; then for each signal its offset, id, rank,
# value and number of cards, and for each card its ticker and value.
_STORE = """
local prefix, partition = ARGV[1], ARGV[2]
local reached = tonumber(redis.call('HGET', prefix .. 'offsets', partition) or '0')
if reached < tonumber(ARGV[3]) then return 0 end
local at = 6
while at <= #ARGV do
  local offset, id, rank = tonumber(ARGV[at]), ARGV[at + 1], ARGV[at + 2]
  local last = at + 4 + 2 * tonumber(ARGV[at + 4])
  if offset >= reached and redis.call('SET', prefix .. 'signal:' .. id, ARGV[at + 3], 'NX') then
    if redis.call('RPUSH', prefix .. 'arrivals', id) > tonumber(ARGV[5]) then
      redis.call('DEL', prefix .. 'signal:' .. redis.call('LPOP', prefix .. 'arrivals'))
    end
    for card = at + 5, last, 2 do
      if rank > (redis.call('HGET', prefix .. 'ranks', ARGV[card]) or '') then
        redis.call('HSET', prefix .. 'ranks', ARGV[card], rank)
        redis.call('SET', prefix .. 'ticker:' .. ARGV[card], ARGV[card + 1])
      end
    end
  end
  at = last + 1
end
if tonumber(ARGV[4]) > reached then redis.call('HSET', prefix .. 'offsets', partition, ARGV[4]) end
return 1
"""

# One step, so that a writer cannot store between the deletions.
_CLEAR = """
for _, key in ipairs(redis.call('KEYS', ARGV[1])) do redis.call('UNLINK', key) end
"""


def _field(partition: Partition) -> str:
    return f"{partition.topic}/{partition.number}"


def redis_location(settings: Settings) -> str:
    """Where Redis is, without any password."""
    url = urlsplit(settings.redis_address)
    return url.netloc.rpartition("@")[2] or url.path


class RedisCache:
    def __init__(self, client: Redis, settings: Settings) -> None:
        self._client: Any = client
        self._settings = settings
        self._prefix = settings.redis_prefix
        self._store = client.register_script(_STORE)

    async def offsets(self, partitions: Sequence[Partition]) -> dict[Partition, int]:
        with self._as_cache_error():
            stored = await self._client.hgetall(f"{self._prefix}offsets")
        return {p: int(stored.get(_field(p).encode(), 0)) for p in partitions}

    async def store(
        self, partition: Partition, start: int, end: int, signals: Sequence[CachedSignal]
    ) -> bool:
        most = self._settings.cache_max_signals
        arguments: list[str | int | bytes] = [self._prefix, _field(partition), start, end, most]
        for signal in signals:
            arguments += [signal.offset, signal.id, signal.rank, signal.value, len(signal.cards)]
            for card in signal.cards.items():
                arguments += card
        with self._as_cache_error():
            return bool(await self._store(args=arguments))

    async def signal(self, signal_id: str) -> bytes | None:
        return await self._get(f"signal:{signal_id}")

    async def card(self, ticker: str) -> bytes | None:
        return await self._get(f"ticker:{ticker}")

    async def clear(self) -> None:
        with self._as_cache_error():
            await self._client.eval(_CLEAR, 0, re.sub(r"([][*?\\])", r"\\\1", self._prefix) + "*")

    async def _get(self, key: str) -> bytes | None:
        with self._as_cache_error():
            return cast(bytes | None, await self._client.get(self._prefix + key))

    @contextmanager
    def _as_cache_error(self) -> Iterator[None]:
        try:
            yield
        except (RedisError, OSError) as error:
            where = redis_location(self._settings)
            raise CacheError(f"cannot use Redis at {where}: {error}") from error


@asynccontextmanager
async def open_cache(settings: Settings) -> AsyncIterator[RedisCache]:
    """Connects at first use, so it opens while Redis is away."""
    client = Redis.from_url(
        settings.redis_address,
        socket_timeout=5,
        socket_connect_timeout=2,
        retry=Retry(NoBackoff(), retries=1),
    )
    try:
        yield RedisCache(client, settings)
    finally:
        await client.aclose()
