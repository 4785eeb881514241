"""A command's connection to the running stack."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TypeVar

from newsjury.runtime.cache.redis import open_cache
from newsjury.runtime.event_log.kafka.log import connect
from newsjury.runtime.event_log.port import LogError
from newsjury.runtime.event_log.topics import prepare_topics
from newsjury.runtime.service.context import Context
from newsjury.runtime.service.logging import quiet_libraries
from newsjury.runtime.settings import Settings, load_settings

T = TypeVar("T")


def on_stack(work: Callable[[Context], Awaitable[T]], wait_seconds: float = 0) -> T:
    """Runs a command's work on the stack that the settings name."""

    async def run() -> T:
        async with connected(load_settings(), wait_seconds=wait_seconds) as context:
            return await work(context)

    return asyncio.run(run())


@asynccontextmanager
async def connected(
    settings: Settings, *, create_topics: bool = True, wait_seconds: float = 0
) -> AsyncIterator[Context]:
    """Waits up to `wait_seconds` for a broker."""
    quiet_libraries(settings)
    give_up_at = time.monotonic() + wait_seconds
    async with AsyncExitStack() as stack:
        while True:
            try:
                log = await stack.enter_async_context(connect(settings))
                break
            except LogError:
                if time.monotonic() >= give_up_at:
                    raise
                await asyncio.sleep(0.5)
        if create_topics:
            await prepare_topics(log, settings)
        yield Context(settings, log, await stack.enter_async_context(open_cache(settings)))
