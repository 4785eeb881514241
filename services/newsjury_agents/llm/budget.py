"""The daily allowance of tokens or of searches."""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

Unit = Literal["tokens", "searches"]


def utc_today() -> dt.date:
    return dt.datetime.now(dt.UTC).date()


class Account(NamedTuple):
    day: dt.date
    unit: Unit


class Budget:
    """One process's spending. A call's highest possible cost is reserved before it is made."""

    def __init__(
        self, limits: Mapping[Unit, int], today: Callable[[], dt.date] = utc_today
    ) -> None:
        self.limits = limits
        self.own: Counter[Account] = Counter()
        self._today = today

    def spent(self, unit: Unit) -> int:
        """Today's spending, reservations included."""
        return self._total(Account(self._today(), unit))

    async def reserve(self, unit: Unit, amount: int) -> Account | None:
        """The account that was charged, or None if the amount does not fit."""
        account = Account(self._today(), unit)
        if self._total(account) + amount > self.limits[unit]:
            return None
        await self.charge(account, amount)
        if self._total(account) <= self.limits[unit]:
            return account
        await self.charge(account, -amount)  # Another process reserved at the same time.
        return None

    async def charge(self, account: Account, amount: int) -> None:
        """A negative amount gives back what a call did not use."""
        self.own[account] += amount

    def _total(self, account: Account) -> int:
        return self.own[account]
