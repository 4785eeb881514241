"""The watched tickers."""

import re
from collections.abc import Iterable

from newsjury.errors import UserError
from newsjury.events.facts.control import Watch
from newsjury.market.exchanges.symbols import normalize
from newsjury.market.snapshots.table import SnapshotView, view_cached


@view_cached
def watchlist(view: SnapshotView) -> frozenset[str]:
    """Empty means that every company in the directory is watched."""
    return frozenset(
        ticker for ticker in view.subjects(Watch) if view.rows(Watch, ticker)[-1].watched
    )


def replacement(current: Iterable[str], wanted: Iterable[str]) -> list[Watch]:
    """The facts that turn one watchlist into another."""
    old, new = set(current), set(wanted)
    return [Watch(subject=ticker, watched=ticker in new) for ticker in sorted(old ^ new)]


def parse_tickers(texts: Iterable[str]) -> list[str]:
    """Symbols as users type them, alone or in lists, in their standard form and without repeats."""
    tickers = []
    for word in (word for text in texts for word in re.findall(r"[^\s,;]+", text)):
        if (ticker := normalize(word)) is None:
            raise UserError(f"{word!r} is not a ticker symbol")
        tickers.append(ticker)
    return list(dict.fromkeys(tickers))
