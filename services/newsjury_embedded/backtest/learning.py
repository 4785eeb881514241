"""The replay and the ledger, joined as the topics join them in a live run."""

import datetime as dt

from newsjury.events.news import NewsItem
from newsjury_embedded.backtest.journal import Journal
from newsjury_embedded.replay import Decided, Replay
from newsjury_ingest.intake import Dropped
from newsjury_ledger.book import Book


class Backtest:
    """Each story is judged with the weights that the closes before it had earned."""

    def __init__(self, replay: Replay) -> None:
        self.table = replay.table
        self.journal = Journal()
        self._replay = replay
        self._book = Book()

    def process(self, news: NewsItem, as_of: dt.datetime) -> Decided | Dropped:
        """Call in the order of `as_of`."""
        self.learn(as_of)
        outcome = self._replay.process(news, as_of)
        if isinstance(outcome, Decided):
            self._book.record(outcome.signal)
            self.journal.note(outcome.signal)
        return outcome

    def learn(self, as_of: dt.datetime) -> None:
        """Resolves what the bars known by then can."""
        if self._book.resolve(self.table.view(as_of)):
            self._replay.load(self._book.new_tallies())
            self._book.forget()
