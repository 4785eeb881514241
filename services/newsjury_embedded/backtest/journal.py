"""What a backtest keeps of its signals: each kind of opinion, once per ticker and session."""

import datetime as dt
from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from newsjury.events.card import Card
from newsjury.events.signal import Signal
from newsjury.trading.plans import Plan, first_session
from newsjury_ledger.calls import calls_in, plan_of

Group = Literal["agent", "investment", "momentum", "action", "conviction"]

SIDES = {"strong_buy": 1, "buy": 1, "sell": -1, "BUY": 1, "AVOID": -1}
"""Every other rating and action takes no side."""
MAJOR = ("FLASH", "ALERT")


class Occasion(NamedTuple):
    """One card, without its text."""

    as_of: dt.datetime
    session: dt.date
    ticker: str
    investment: str | None
    momentum: str | None
    action: str | None
    conviction: int | None
    size_pct: float | None
    signal_id: str
    headline: str
    url: str | None


class Opinion(NamedTuple):
    group: Group
    label: str
    """The agent, or the rating, action or conviction."""
    score: float
    """Its sign is the side taken; zero for none."""
    occasion: Occasion


class Order(NamedTuple):
    occasion: Occasion
    plan: Plan
    time_stop: dt.date


class Journal:
    def __init__(self) -> None:
        self.signals = 0
        self.span: tuple[dt.datetime, dt.datetime] | None = None
        self.names: dict[str, str] = {}
        self.cards: Counter[str] = Counter()
        """By ticker."""
        self.mix: dict[Group, Counter[str]] = defaultdict(Counter)
        """Over all cards, however many share a session."""
        self.orders: dict[tuple[dt.date, str], Order] = {}
        self.major_news: dict[tuple[dt.date, str], Occasion] = {}
        self._opinions: dict[tuple[Group, str, str, dt.date], Opinion] = {}

    @property
    def opinions(self) -> list[Opinion]:
        """In the order in which they were given."""
        return list(self._opinions.values())

    def note(self, signal: Signal) -> None:
        self.signals += 1
        self.span = self.span[0] if self.span else signal.as_of, signal.as_of
        occasions = {card.ticker: self._note_card(signal, card) for card in signal.cards}
        for call in calls_in(signal):
            if call.ticker in occasions:
                self._add("agent", call.caller, call.score, occasions[call.ticker])

    def _note_card(self, signal: Signal, card: Card) -> Occasion:
        occasion = _occasion(signal, card)
        key = occasion.session, card.ticker
        self.names[card.ticker] = card.name or card.ticker
        self.cards[card.ticker] += 1
        labels: dict[Group, str | None] = {
            "investment": occasion.investment,
            "momentum": occasion.momentum,
            "action": occasion.action,
        }
        for group, label in labels.items():
            if label:
                self.mix[group][label] += 1
                self._add(group, label, SIDES.get(label, 0), occasion)
        if card.verdict and card.verdict.score:
            self._add("conviction", str(card.verdict.conviction), card.verdict.score, occasion)
        if (plan := plan_of(card)) and card.thesis and occasion.size_pct:
            time_stop = card.thesis.entry_exit_levels.time_stop
            self.orders.setdefault(key, Order(occasion, plan, time_stop))
        if signal.top_signal and signal.top_signal.urgency in MAJOR and card.link_type == "direct":
            self.major_news.setdefault(key, occasion)
        return occasion

    def _add(self, group: Group, label: str, score: float, occasion: Occasion) -> None:
        key = group, label, occasion.ticker, occasion.session
        if key not in self._opinions:
            self._opinions[key] = Opinion(group, label, score, occasion)


def _occasion(signal: Signal, card: Card) -> Occasion:
    verdict = card.verdict
    return Occasion(
        as_of=signal.as_of,
        session=first_session(card.ticker, signal.as_of),
        ticker=card.ticker,
        investment=card.investment.rating if card.investment else None,
        momentum=card.momentum.rating if card.momentum else None,
        action=verdict.action if verdict else None,
        conviction=verdict.conviction if verdict else None,
        size_pct=verdict.size_pct if verdict else None,
        signal_id=signal.id,
        headline=signal.item.headline,
        url=signal.item.url,
    )
