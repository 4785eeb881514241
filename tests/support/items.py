"""Small items for tests of agents and governance."""

from datetime import UTC, datetime

from newsjury.events.item import Item, Subject
from newsjury.events.roster import ROSTER

AS_OF = datetime(2024, 10, 15, 15, 20, tzinfo=UTC)


def make_item(*tickers, **fields):
    subjects = tuple(Subject(ticker=ticker, name=f"{ticker.title()} Inc.") for ticker in tickers)
    defaults = {"id": "item", "story_id": "story", "as_of": AS_OF, "expected": ROSTER}
    return Item(**{**defaults, "subjects": subjects, **fields})
