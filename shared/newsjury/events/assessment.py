"""One agent's view of one company, with its evidence."""

import datetime as dt
from collections.abc import Callable
from typing import Any, Literal, TypeVar, TypeVarTuple

from pydantic import Field, SerializeAsAny

from newsjury.events.base import Fraction, Model, Score, Time

T = TypeVar("T")
Args = TypeVarTuple("Args")

Cell = str | float | int | bool | None
"""The commonest first, since validation tries them in turn."""
_StoredCell = SerializeAsAny[Cell]
"""The same JSON in half the time, since the members of the union are not tried in turn."""
Theme = Literal[
    "growth", "valuation", "earnings", "chart", "flow", "news", "macro", "sector", "risk"
]


class Value(Model):
    name: str
    value: _StoredCell
    unit: str | None = None


class Citation(Model):
    """The data that an assessment rests on."""

    kind: str
    subject: str
    source: str
    known_at: Time
    stale: bool = False
    url: str | None = None


class Finding(Model):
    """One sentence for or against the company. Its figures are among the assessment's values."""

    text: str
    theme: Theme
    direction: Score
    """Positive is a reason to own the stock; the size is how strong a reason."""
    citation: Citation | None = Field(default=None, exclude_if=lambda citation: citation is None)
    """Its own evidence, where the assessment's citations are about something else."""


class PriceLevels(Model):
    """Prices per share, on the basis of the last close."""

    close: float = Field(gt=0)
    date: dt.date
    currency: str | None = None
    atr: float = Field(ge=0)
    support: float | None = None
    resistance: float | None = None
    high_52w: float | None = None
    low_52w: float | None = None
    volatility: float | None = None
    """The standard deviation of daily returns, annualised, as a fraction."""


class Valuation(Model):
    pe: float | None = None
    pb: float | None = None
    peer_pe: float | None = None
    peer_pb: float | None = None
    fair_value: float | None = None
    """The share price at which the company would trade at its peers' multiples."""


class CalendarEntry(Model):
    """Something dated that lies ahead."""

    kind: str
    date: dt.date
    days_to_go: int
    score: Score
    estimated: bool = False
    note: str = ""


class Assessment(Model):
    __slots__ = ("_derived",)

    ticker: str
    score: Score
    confidence: Fraction
    values: tuple[Value, ...] = ()
    flags: tuple[str, ...] = ()
    citations: tuple[Citation, ...] = ()
    findings: tuple[Finding, ...] = ()
    """Strongest first."""
    tables: dict[str, tuple[dict[str, _StoredCell], ...]] = Field(default_factory=dict)
    prices: PriceLevels | None = None
    valuation: Valuation | None = None
    calendar: tuple[CalendarEntry, ...] = ()

    def value(self, name: str) -> Cell:
        """The named value, or None."""
        return self.derived(_values_by_name).get(name)

    def derived(self, compute: Callable[["Assessment", *Args], T], *args: *Args) -> T:
        """`compute(self, *args)`, kept with this object until it is asked with other `args`.

        An agent gives the same object for as long as its data stands, so most work on an
        assessment need be done only once. `compute` must be a pure, named function.
        """
        kept: dict[object, tuple[tuple[object, ...], Any]]
        try:
            kept = object.__getattribute__(self, "_derived")
        except AttributeError:
            object.__setattr__(self, "_derived", kept := {})
        last = kept.get(compute)
        if last is None or last[0] != args:
            last = kept[compute] = args, compute(self, *args)
        result: T = last[1]
        return result


def _values_by_name(assessment: Assessment) -> dict[str, Cell]:
    return {each.name: each.value for each in reversed(assessment.values)}
