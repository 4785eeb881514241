"""The reader's tables as typed rows: kinds of happening, authorities and lines of business."""

from functools import cache
from typing import Literal

from pydantic import ConfigDict, Field

from newsjury.events.base import Fraction, Model, Score, SignalType
from newsjury.reading.text.phrases import load_table

PUBLIC_TYPES: frozenset[SignalType] = frozenset({"policy_change", "macro_event", "geopolitical"})
"""The signal types of news that needs no company."""


class _Row(Model):
    model_config = ConfigDict(extra="forbid")

    zh: str
    phrases: tuple[str, ...]


class EventKind(_Row):
    """A kind of happening."""

    en: str
    type: SignalType
    impact: Fraction
    sign: Score = 0.0
    """Good or bad for the company that it happens to; without one, for stocks at large."""
    role: Literal["subject", "object", "rated", "any"] = "subject"
    """Whom it befalls: the company before the phrase, the one after it, the one that an analyst
    speaks of, or all in its clause."""
    story: str | None = None
    """Kinds with one name here make one story when they befall one company within days."""
    spread: str | None = None
    """How it carries to neighbours, where that differs from others of its signal type."""
    details: tuple[str, ...] = ()
    """Kinds to look for in the body, because such a headline leaves the outcome out."""
    by_analyst: str | None = None
    """The kind that it is when an analyst, not the company, does it."""
    against_estimate: tuple[str, str] | None = None
    """The kinds that it is when its figure lies above, and below, the estimate beside it."""
    overrules: bool = False
    """Other kinds of its story are what it undoes, and are left out beside it."""
    minor: bool = False
    """Its words are common, so it is left out beside any stronger happening."""
    sized: bool = False
    """A sum of money in the headline scales the impact."""
    least_move: float = 0.0
    """It counts only beside a share-price move of this many percent."""
    foreseeable: bool = False
    """It comes on a schedule, so a headline that expects it is a preview."""
    liftable: bool = False
    """It can be undone, which reverses its sign."""
    official: bool = False
    """It is the act of a government, agency or court."""
    central_bank: bool = False
    statistic: bool = False
    sectors: dict[str, Score] = Field(default_factory=dict)
    follows: str | None = None
    mirrors: str | None = None
    """It has the `sectors` of the kind that it follows, or the opposite of the one it mirrors."""

    @property
    def is_public(self) -> bool:
        return self.type in PUBLIC_TYPES


class Authority(_Row):
    region: str | None = None
    bank: bool = False
    reach: Fraction = 1.0
    hosts: tuple[str, ...] = ()
    """How the addresses of its own documents end."""


class Industry(_Row):
    industry: str


@cache
def kinds() -> dict[str, EventKind]:
    rows = load_table("happenings") | load_table("public_happenings")
    for row in rows.values():
        for field, factor in (("follows", 1), ("mirrors", -1)):
            if field in row:
                model = rows[row[field]]["sectors"]
                row["sectors"] = {sector: factor * lean for sector, lean in model.items()}
    return {name: EventKind(**row) for name, row in rows.items()}


def kind_of(name: str) -> EventKind:
    """An item from a later version may name a kind that is unknown here."""
    return kinds().get(name) or EventKind(
        en=name.replace("_", " "), zh=name, type="routine_news", impact=0, phrases=()
    )


@cache
def authorities() -> dict[str, Authority]:
    return {name: Authority(**row) for name, row in load_table("names")["authorities"].items()}


@cache
def trades() -> dict[str, Industry]:
    return {name: Industry(**row) for name, row in load_table("names")["trades"].items()}
