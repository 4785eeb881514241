"""Prices, and what changes or stops them."""

import datetime as dt
from typing import Any

from pydantic import Field

from newsjury.events.facts.base import Fact


class Bar(Fact):
    """One session's prices, known from its close."""

    kind = "bars"

    date: dt.date
    open: float = Field(gt=0)
    high: float = Field(gt=0)
    low: float = Field(gt=0)
    close: float = Field(gt=0)
    volume: float | None = Field(default=None, ge=0)

    def identity(self) -> tuple[Any, ...]:
        return (self.date,)
