"""Facts about a company, whether they were stored under its ticker or its SEC number."""

from typing import TypeVar

from newsjury.events.facts.base import Fact
from newsjury.market.snapshots import SnapshotView

F = TypeVar("F", bound=Fact)


def filed_by(view: SnapshotView, fact_type: type[F], ticker: str) -> list[F]:
    """Every known version of every row, in the order they became known."""
    return view.history(fact_type, ticker)
