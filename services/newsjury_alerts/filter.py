"""Which signals one destination is sent: its rules, one alert per story, and the cooldown.

Time is the signals' own `as_of`, so reading them again after a crash gives the same answers.
"""

import datetime as dt
from collections.abc import Collection, Sequence
from typing import Literal

from newsjury.events.base import Urgency
from newsjury.events.signal import Signal
from newsjury.runtime.settings.alerts import AlertRule
from newsjury_alerts.alert import Alert, Ratings, alert_of
from newsjury_alerts.history import History, LastAlert, LastRatings
from newsjury_alerts.rules import Match, match

Suppression = Literal["old", "same_story", "cooldown"]
"""Why a signal that matched a rule made no alert."""

RANKS: dict[Urgency | None, int] = {None: 0, "FYI": 1, "DIGEST": 2, "ALERT": 3, "FLASH": 4}


class AlertFilter:
    def __init__(
        self, destination: str, rules: Sequence[AlertRule], history: History, cooldown: dt.timedelta
    ) -> None:
        self.destination = destination
        self._follows_ratings = any(rule.rating_change for rule in rules)
        self._rules = rules
        self._history = history
        self._cooldown = cooldown

    def decide(self, signal: Signal, *, is_old: bool) -> Alert | Suppression | None:
        """The alert, or why it is suppressed, or None if no rule matches."""
        rated = self._last_ratings(signal)
        previous = {t: last.ratings for t, last in rated.items() if last.as_of <= signal.as_of}
        matches = [
            (rule, found)
            for rule in self._rules
            if (found := match(rule, signal, previous)) is not None
        ]
        tickers: Match = {}
        for _, found in matches:
            for ticker, flags in found.items():
                tickers.setdefault(ticker, set()).update(flags)
        suppressed = (
            ("old" if is_old else self._suppress_or_record(signal, tickers)) if matches else None
        )
        # A suppressed rating change is not recorded, so that a later signal reports it.
        unreported = {
            t for rule, found in matches if suppressed and rule.rating_change for t in found
        }
        self._record_ratings(signal, skip=unreported | (rated.keys() - previous.keys()))
        if suppressed or not matches:
            return suppressed
        return alert_of(signal, tickers, previous, [rule.name for rule, _ in matches if rule.name])

    def _suppress_or_record(self, signal: Signal, tickers: Collection[str]) -> Suppression | None:
        urgency = signal.top_signal.urgency if signal.top_signal else None
        story = self._key("story", signal.story_id)
        earlier = self._history.find(story, LastAlert)
        if earlier and RANKS[urgency] <= RANKS[earlier.urgency]:
            return "same_story"
        news = {
            self._key("ticker", card.ticker): LastAlert(
                as_of=signal.as_of, urgency=urgency, direct=card.link_type == "direct"
            )
            for card in signal.cards
            if card.ticker in tickers
        }
        fresh = {key: each for key, each in news.items() if not self._in_cooldown(key, each)}
        if news and not fresh:
            return "cooldown"
        for key, each in (fresh | {story: LastAlert(as_of=signal.as_of, urgency=urgency)}).items():
            self._history.put(key, each)
        return None

    def _in_cooldown(self, key: str, news: LastAlert) -> bool:
        """An alert about a linked company, such as a supplier, never mutes the company's own."""
        last = self._history.find(key, LastAlert)
        if last is None or abs(news.as_of - last.as_of) >= self._cooldown:
            return False
        return RANKS[news.urgency] <= RANKS[last.urgency] and (last.direct or not news.direct)

    def _last_ratings(self, signal: Signal) -> dict[str, LastRatings]:
        return {
            card.ticker: last
            for card in (signal.cards if self._follows_ratings else ())
            if (last := self._history.find(self._key("ratings", card.ticker), LastRatings))
        }

    def _record_ratings(self, signal: Signal, skip: Collection[str]) -> None:
        for card in signal.cards if self._follows_ratings else ():
            if card.investment and card.ticker not in skip:
                last = LastRatings(as_of=signal.as_of, ratings=Ratings.of(card))
                self._history.put(self._key("ratings", card.ticker), last)

    def _key(self, kind: str, subject: str) -> str:
        return f"{kind}/{self.destination}/{subject}"
