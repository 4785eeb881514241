"""Which signals one destination hears of: its rules, one alert per story, and the cooldown.

Time is the signals' own `as_of`, so reading them again after a crash gives the same answers.
"""

import datetime as dt
from collections.abc import Collection, Sequence
from typing import Literal

from newsjury.events.base import Urgency
from newsjury.events.signal import Signal
from newsjury.runtime.settings.alerts import AlertRule
from newsjury_alerts.alert import Alert, Ratings, alert_of
from newsjury_alerts.history import Notes, Rated, Told
from newsjury_alerts.rules import Match, match

Held = Literal["old", "same_story", "cooldown"]
"""Why a signal that matched a rule made no alert."""

RANKS: dict[Urgency | None, int] = {None: 0, "FYI": 1, "DIGEST": 2, "ALERT": 3, "FLASH": 4}


class AlertFilter:
    def __init__(
        self, destination: str, rules: Sequence[AlertRule], notes: Notes, cooldown: dt.timedelta
    ) -> None:
        self.destination = destination
        self._follows_ratings = any(rule.rating_change for rule in rules)
        self._rules = rules
        self._notes = notes
        self._cooldown = cooldown

    def sift(self, signal: Signal, *, is_old: bool) -> Alert | Held | None:
        """None if no rule matches."""
        rated = self._rated(signal)
        previous = {t: note.ratings for t, note in rated.items() if note.as_of <= signal.as_of}
        matches = [
            (rule, found)
            for rule in self._rules
            if (found := match(rule, signal, previous)) is not None
        ]
        tickers: Match = {}
        for _, found in matches:
            for ticker, flags in found.items():
                tickers.setdefault(ticker, set()).update(flags)
        held = ("old" if is_old else self._hold_or_note(signal, tickers)) if matches else None
        # A change that was held back stays a change, so a later signal reports it.
        untold = {t for rule, found in matches if held and rule.rating_change for t in found}
        self._note_ratings(signal, skip=untold | (rated.keys() - previous.keys()))
        if held or not matches:
            return held
        return alert_of(signal, tickers, previous, [rule.name for rule, _ in matches if rule.name])

    def _hold_or_note(self, signal: Signal, tickers: Collection[str]) -> Held | None:
        urgency = signal.top_signal.urgency if signal.top_signal else None
        story = self._key("story", signal.story_id)
        if (told := self._notes.get(story, Told)) and RANKS[urgency] <= RANKS[told.urgency]:
            return "same_story"
        news = {
            self._key("ticker", card.ticker): Told(
                as_of=signal.as_of, urgency=urgency, direct=card.link_type == "direct"
            )
            for card in signal.cards
            if card.ticker in tickers
        }
        fresh = {key: each for key, each in news.items() if not self._is_cooling(key, each)}
        if news and not fresh:
            return "cooldown"
        for key, each in (fresh | {story: Told(as_of=signal.as_of, urgency=urgency)}).items():
            self._notes.put(key, each)
        return None

    def _is_cooling(self, key: str, news: Told) -> bool:
        """A supplier's story never silences a company's own news."""
        last = self._notes.get(key, Told)
        if last is None or abs(news.as_of - last.as_of) >= self._cooldown:
            return False
        return RANKS[news.urgency] <= RANKS[last.urgency] and (last.direct or not news.direct)

    def _rated(self, signal: Signal) -> dict[str, Rated]:
        return {
            card.ticker: note
            for card in (signal.cards if self._follows_ratings else ())
            if (note := self._notes.get(self._key("ratings", card.ticker), Rated))
        }

    def _note_ratings(self, signal: Signal, skip: Collection[str]) -> None:
        for card in signal.cards if self._follows_ratings else ():
            if card.investment and card.ticker not in skip:
                note = Rated(as_of=signal.as_of, ratings=Ratings.of(card))
                self._notes.put(self._key("ratings", card.ticker), note)

    def _key(self, kind: str, subject: str) -> str:
        return f"{kind}/{self.destination}/{subject}"
