"""One budget for all agent processes, kept on the compacted `usage` topic.

Each process writes its own running total under its own key, and reads that record back before
it spends. By then it has seen every claim that came first, so together they keep the limit.
"""

import asyncio
import datetime as dt
import uuid
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress

from pydantic import Field, ValidationError

from newsjury.events.base import Event
from newsjury.runtime.event_log.port import Outgoing, Partition, Record
from newsjury.runtime.service.context import Context
from newsjury.runtime.state.follower import Follower
from newsjury_agents.llm.budget import Account, Budget, Unit


class Usage(Event):
    process: str
    sequence: int
    day: dt.date
    unit: Unit
    total: int = Field(ge=0)


class SharedBudget(Budget):
    def __init__(self, context: Context, limits: Mapping[Unit, int]) -> None:
        super().__init__(limits)
        self._context = context
        self._process = uuid.uuid4().hex
        self._others: dict[Account, dict[str, int]] = defaultdict(dict)
        self._written = self._read_back = 0
        self._in_order = asyncio.Lock()
        self._follower = Follower(context, [Partition(context.topics.usage, 0)], self._apply)
        self.follow = self._follower.follow

    async def charge(self, account: Account, amount: int) -> None:
        await super().charge(account, amount)
        async with self._in_order:
            sequence = self._written = self._written + 1
            day, unit = account
            usage = Usage(
                process=self._process,
                sequence=sequence,
                day=day,
                unit=unit,
                total=self.own[account],
            )
            key = f"{day}/{unit}/{self._process}".encode()
            record = Outgoing(self._context.topics.usage, key, usage.encode(), 0)
            delivery = await self._context.log.send([record])
        await delivery
        if not await self._follower.until(lambda: self._read_back >= sequence):
            await asyncio.Event().wait()  # The service is stopping, and cancels this call unmade.

    async def _apply(self, record: Record) -> None:
        with suppress(ValidationError):
            self._note(Usage.model_validate_json(record.value))

    def _note(self, usage: Usage) -> None:
        if usage.process == self._process:
            self._read_back = usage.sequence
        else:
            self._others[Account(usage.day, usage.unit)][usage.process] = usage.total

    def _total(self, account: Account) -> int:
        return self.own[account] + sum(self._others[account].values())
