"""The base class of everything on the `snapshots` topic."""

from datetime import UTC, datetime
from typing import Any, ClassVar

from newsjury.events.assessment import Citation
from newsjury.events.base import Model, Time

ALWAYS_KNOWN = datetime(1900, 1, 1, tzinfo=UTC)
"""The `known_at` of undated reference data."""
END_OF_TIME = datetime(9000, 1, 1, tzinfo=UTC)
"""As of then, every fact is known."""

FACT_TYPES: dict[str, type["Fact"]] = {}
"""Every subclass of `Fact` that names a `kind`, by that kind."""


class Fact(Model):
    """One row of market data, and the moment from which anyone could have known it."""

    kind: ClassVar[str]
    """What all rows of the type are called: a plural (`bars`) or a mass noun (`research`)."""
    key_fields: ClassVar[tuple[str, ...]] = ()
    """The fields that make up `identity`, unless the type computes its own."""

    subject: str
    """A ticker, or the name of a series, broker or agent."""
    source: str
    """The provider's or the file's name, never a path."""
    known_at: Time

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if "kind" in vars(cls):
            FACT_TYPES[cls.kind] = cls

    def identity(self) -> tuple[Any, ...]:
        """What the row is about, as a sortable key. A later row with the same key restates it."""
        return tuple([getattr(self, name) for name in self.key_fields])

    def cite(self, *, stale: bool = False, url: str | None = None) -> Citation:
        return Citation(
            kind=self.kind,
            subject=self.subject,
            source=self.source,
            known_at=self.known_at,
            stale=stale,
            url=url,
        )
