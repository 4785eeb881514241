"""The parts of a signal that the ledger reads. The rest is most of the cost of decoding."""

from newsjury.events.assessment import PriceLevels
from newsjury.events.base import Model, Score, Time
from newsjury.events.result import Status
from newsjury.events.thesis import Levels
from newsjury.events.verdict import Action, Odds


class _Assessment(Model):
    ticker: str
    score: Score


class _Result(Model):
    agent_id: str
    status: Status = "ok"
    assessments: tuple[_Assessment, ...] = ()


class _Verdict(Model):
    action: Action
    score: Score
    odds: Odds | None = None


class _Thesis(Model):
    entry_exit_levels: Levels


class CardOutline(Model):
    ticker: str
    prices: PriceLevels | None = None
    verdict: _Verdict | None = None
    thesis: _Thesis | None = None


class SignalOutline(Model):
    id: str
    as_of: Time
    agents_breakdown: tuple[_Result, ...] = ()
    cards: tuple[CardOutline, ...] = ()
