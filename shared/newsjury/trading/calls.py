"""What the ledger takes from a signal: calls and plans, each for one ticker and session."""

from collections.abc import Iterator
from typing import NamedTuple

from newsjury.events.base import Event, Time
from newsjury.events.card import Card
from newsjury.events.facts.control import VERDICT
from newsjury.events.signal import Signal
from newsjury.numbers import settle
from newsjury.trading.plans import Plan

CALLS_HEADER = "calls"
"""On a record of `signals`, its `SignalCalls`. It spares the ledger decoding the signal."""
CALL_SCORE = 0.15
"""An agent's score must be at least this far from zero to count as a call."""


class Call(NamedTuple):
    caller: str
    """An agent's id, or `VERDICT`."""
    ticker: str
    score: float


class SignalCalls(Event):
    """All that the ledger needs of a signal, and about a fiftieth of its size."""

    as_of: Time
    calls: tuple[Call, ...]
    plans: dict[str, Plan]


def signal_calls(signal: Signal) -> SignalCalls:
    plans = {card.ticker: plan for card in signal.cards if (plan := plan_of(card))}
    return SignalCalls(as_of=signal.as_of, calls=tuple(calls_in(signal)), plans=plans)


def calls_in(signal: Signal) -> Iterator[Call]:
    """Each agent's own score, never the combined one; then each verdict that takes a side."""
    for result in signal.agents_breakdown:
        for assessment in result.assessments if result.status == "ok" else ():
            if abs(settle(assessment.score)) >= CALL_SCORE:
                yield Call(result.agent_id, assessment.ticker, assessment.score)
    for card in signal.cards:
        if card.verdict and card.verdict.action != "HOLD":
            yield Call(VERDICT, card.ticker, card.verdict.score)


def plan_of(card: Card) -> Plan | None:
    """The card's plan. None unless the verdict is `BUY`."""
    if not (card.verdict and card.verdict.odds and card.thesis and card.prices):
        return None
    levels = card.thesis.entry_exit_levels
    return Plan(
        close=card.prices.close,
        priced_on=card.prices.date,
        max_entry=levels.max_entry,
        stop=levels.stop,
        target=levels.targets[1],
        prior=card.verdict.odds.prior,
    )
