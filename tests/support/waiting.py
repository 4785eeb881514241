"""Waiting for something without guessing how long it takes."""

import asyncio
import inspect
import time

TIMEOUT_SECONDS = 120


async def eventually(look, seconds=TIMEOUT_SECONDS, every=0.05):
    """The first true value that `look`, a plain or an async function, gives."""
    give_up_at = time.monotonic() + seconds
    while True:
        found = look()
        if found := await found if inspect.isawaitable(found) else found:
            return found
        assert time.monotonic() < give_up_at, f"still waiting after {seconds} s for {look}"
        await asyncio.sleep(every)
