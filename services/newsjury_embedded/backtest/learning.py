"""The replay and the ledger, joined as the topics join them in a live run."""

import datetime as dt
from collections.abc import Iterable, Iterator

from newsjury.events.signal import Signal
from newsjury.trading.calls import signal_calls
from newsjury_embedded.backtest.journal import Journal
from newsjury_embedded.replay import Replay
from newsjury_ingest.intake.admission import Dated, Dropped
from newsjury_ledger.book import Book


class Backtest:
    """Each story is judged with the weights that the closes before it had earned."""

    def __init__(self, replay: Replay) -> None:
        self.table = replay.table
        self.journal = Journal()
        self._replay = replay
        self._book = Book()

    def outcomes(self, stories: Iterable[Dated]) -> Iterator[Signal | Dropped]:
        """One for each story, which must come in the order of `as_of`."""
        for news, as_of in stories:
            self.learn(as_of)
            (outcome,) = self._replay.outcomes([(news, as_of)])
            if isinstance(outcome, Signal):
                self._book.record(signal_calls(outcome))
                self.journal.note(outcome)
            yield outcome

    def learn(self, as_of: dt.datetime) -> None:
        """Resolves the open calls with the bars known at `as_of`, and updates the weights."""
        if self._book.resolve(view := self.table.view(as_of)):
            self._replay.load(self._book.new_tallies(view))
            self._book.forget()
