"""Halts, circuit limits and floor prices: a rating that cannot be traded on now."""

from newsjury.events.card import Rating
from newsjury.events.item import TradingState
from newsjury.governance.evidence import Evidence
from newsjury.governance.lenses.rule import Outcome


def microstructure_suppressed(score: float, rating: Rating, evidence: Evidence) -> Outcome | None:
    """Suppresses the momentum rating, which will be out of date when trading resumes."""
    why = obstacle(evidence.trading_state)
    return Outcome("microstructure_suppressed", why, "suppressed") if why else None


def defer_execution(score: float, rating: Rating, evidence: Evidence) -> Outcome | None:
    """Keeps the investment rating, and says that an order must wait."""
    why = obstacle(evidence.trading_state)
    return Outcome("defer_execution", f"{why}, so any order must wait", rating) if why else None


def obstacle(state: TradingState) -> str | None:
    """What stands in the way of an order."""
    if state.halted:
        what = "trading is halted"
    elif state.circuit_state != "normal":
        what = f"the price is {state.circuit_state.replace('_', ' ')}"
    elif state.floor_price:
        what = "the price is at the exchange's floor"
    else:
        return None
    return f"{what} ({state.reason.rstrip('.')})" if state.reason else what
