"""The wall clock, as one object that tests can replace."""

import asyncio
import datetime as dt

MAX_SLEEP_SECONDS = 30


class Clock:
    def now(self) -> dt.datetime:
        return dt.datetime.now(dt.UTC)

    async def until(self, time: dt.datetime | None) -> None:
        """Sleeps in short steps, because a timer stands still while a laptop is suspended."""
        while time and (left := (time - self.now()).total_seconds()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(min(left, MAX_SLEEP_SECONDS))
