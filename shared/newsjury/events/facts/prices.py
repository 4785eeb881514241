"""Prices, and what changes or stops them."""

import datetime as dt
from typing import Any, Literal

from pydantic import Field

from newsjury.events.base import Fraction, Time
from newsjury.events.facts.base import ALWAYS_KNOWN, Fact


class _Dated(Fact):
    date: dt.date

    def identity(self) -> tuple[Any, ...]:
        return (self.date,)


class Bar(_Dated):
    """One session's prices, known from its close. What the source does not give is null."""

    kind = "bars"

    open: float | None = Field(default=None, gt=0)
    high: float | None = Field(default=None, gt=0)
    low: float | None = Field(default=None, gt=0)
    close: float = Field(gt=0)
    volume: float | None = Field(default=None, ge=0)
    as_traded: bool = False
    """The format guarantees prices that were not adjusted for later splits."""
    series: str = ""
    """Tells apart files of one name, which may be on different price bases."""


class Split(_Dated):
    """`date` is the first session on the new basis."""

    kind = "split"

    ratio: float = Field(gt=0)
    """New shares for each old one: 4 for a 4-for-1 split, 0.1 for a 1-for-10 reverse split."""


class Dividend(_Dated):
    """Cash per share; `date` is the ex-dividend date."""

    kind = "dividend"

    amount: float = Field(gt=0)
    currency: str | None = None
    pay_date: dt.date | None = None
    special: bool = False
    as_paid: bool = True
    """False when the source restates amounts for splits, as Yahoo does."""

    def identity(self) -> tuple[Any, ...]:
        return (self.date, self.special)


class Meeting(_Dated):
    """A general meeting of shareholders."""

    kind = "meeting"


class Ipo(Fact):
    """A first listing. Each later version adds the return over a longer span."""

    kind = "ipo"

    date: dt.date
    offer_price: float | None = Field(default=None, gt=0)
    return_days: int | None = Field(default=None, gt=0)
    return_pct: float | None = None


class Halt(Fact):
    """A halt or suspension. Its end is a later version, known when trading resumes."""

    kind = "halt"

    halted_at: Time
    resumed_at: Time | None = None
    reason: str = ""
    pause: bool = False
    """A volatility pause, which never outlasts its session."""
    url: str | None = None

    def identity(self) -> tuple[Any, ...]:
        return (self.halted_at,)


class Mover(_Dated):
    """A place in a vendor's table of the largest gains or losses over `days` up to `date`."""

    kind = "mover"

    side: Literal["gainers", "losers"]
    days: int = Field(default=1, gt=0)
    rank: int = Field(gt=0)
    change_pct: float

    def identity(self) -> tuple[Any, ...]:
        return (self.date, self.days)


class MostTraded(_Dated):
    """A place in a vendor's table of the session's largest volumes."""

    kind = "most_traded"

    rank: int = Field(gt=0)
    volume: float | None = Field(default=None, ge=0)


class FreeFloat(Fact):
    kind = "free_float"

    known_at: Time = ALWAYS_KNOWN
    fraction: Fraction
    """The part of all shares that the public holds."""
