"""What to tell a user whose tickers had old data, or none."""

import datetime as dt
from collections.abc import Iterator, Sequence

from newsjury.events.card import Card
from newsjury.events.facts.base import END_OF_TIME, Fact
from newsjury.governance.wording import listed
from newsjury.market.snapshots import SnapshotView
from newsjury_cli.reviewing.choice import RATABLE
from newsjury_cli.reviewing.juries import Jury

NAMES_SHOWN = 5


def data_advice(jury: Jury, cards: Sequence[Card], as_of: dt.datetime) -> Iterator[str]:
    wanting = [card for card in cards if not card.prices or "stale_prices" in card.flags]
    if not wanting:
        return
    everything = jury.table(*RATABLE).view(END_OF_TIME)
    empty, old, later = [], {}, {}
    for card in wanting:
        days = _days_known(everything, card)
        if not days and not card.verdict:
            empty.append(card.ticker)
        elif days and days[0] > as_of.date():
            later[card.ticker] = days[0]
        elif days and days[-1] < as_of.date():
            old[card.ticker] = days[-1]
    if empty:
        yield (
            f"No verdict for {_names(empty)}: neither daily bars nor quarterly statements are "
            "loaded. Give them with --data or `newsjury load`; docs/files.md lists the formats."
        )
    if old:
        last = max(old.values())
        yield (
            f"The data on {_names(list(old))} is old: it ends on {last}, "
            f"{(as_of.date() - last).days:,} days before {as_of.date()}. "
            f"To see things as they stood then, give --as-of {last}; else load newer data."
        )
    if later:
        yield f"The data on {_names(list(later))} starts on {min(later.values())}, after --as-of."


def _days_known(view: SnapshotView, card: Card) -> list[dt.date]:
    """When its bars became known; for an unrated stock without any, its statements."""
    fact_types: Sequence[type[Fact]] = RATABLE[:1] if card.verdict else RATABLE
    histories = (view.history(fact_type, card.ticker) for fact_type in fact_types)
    return sorted(row.known_at.date() for row in next(filter(None, histories), ()))


def _names(tickers: Sequence[str]) -> str:
    rest = len(tickers) - NAMES_SHOWN
    return listed([*tickers[:NAMES_SHOWN], *([f"{rest:,} more"] if rest > 0 else [])])
