"""The watched tickers."""

from collections.abc import Iterable

from newsjury.events.facts.control import Watch
from newsjury.market.snapshots import SnapshotView


def watchlist(view: SnapshotView) -> frozenset[str]:
    """Empty means that every company in the directory is watched."""
    return view.cached(_watched)


def _watched(view: SnapshotView) -> frozenset[str]:
    return frozenset(
        ticker for ticker in view.subjects(Watch) if view.rows(Watch, ticker)[-1].watched
    )


def replacement(current: Iterable[str], wanted: Iterable[str]) -> list[Watch]:
    """The facts that turn one watchlist into another."""
    old, new = set(current), set(wanted)
    return [Watch(subject=ticker, watched=ticker in new) for ticker in sorted(old ^ new)]
