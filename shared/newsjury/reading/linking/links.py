"""Links names and tickers in a headline."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from newsjury.market.directory import directory
from newsjury.market.snapshots import SnapshotView

SUBJECT_RELEVANCE = 0.5


class Link(NamedTuple):
    ticker: str
    name: str
    relevance: float
    span: tuple[int, int] | None


def _names(view: SnapshotView) -> dict[str, str]:
    return {
        name.removesuffix(" Inc.").lower(): each.main or each.ticker
        for each in directory(view)
        for name in (each.name, *each.aliases, *[each.ticker][: len(each.ticker) > 3])
    }


def link(
    view: SnapshotView, headline: str, body: str = "", tickers: Iterable[str] = ()
) -> tuple[Link, ...]:
    companies, names = directory(view), view.cached(_names)
    links: dict[str, Link] = {}
    for word in re.finditer(r"[A-Z]\w+", headline):
        if ticker := names.get(word[0].lower()):
            links.setdefault(ticker, Link(ticker, companies.name(ticker), 0.9, word.span()))
    for ticker in tickers:
        links.setdefault(ticker, Link(ticker, companies.name(ticker), 0.6, None))
    return tuple(links.values())
