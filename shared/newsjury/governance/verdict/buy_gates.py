"""Every reason for which a score that earns BUY is held at HOLD."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from newsjury.events.verdict import Conflict
from newsjury.governance.evidence import Evidence
from newsjury.governance.lenses.degraded import missing_objectors
from newsjury.governance.lenses.fresh_news_guard import news_against
from newsjury.governance.lenses.judge import Lenses
from newsjury.governance.lenses.microstructure import obstacle
from newsjury.governance.lenses.rule import BUYS
from newsjury.governance.thesis.draft import Draft
from newsjury.numbers import settle

MIN_THESIS_SCORE = 35
MIN_PAYOFF = 1.0


class Candidate(NamedTuple):
    evidence: Evidence
    lenses: Lenses
    conflicts: tuple[Conflict, ...]
    thesis: Draft | None


def objections(candidate: Candidate) -> dict[str, str]:
    """The gates that block a BUY, each with its reason."""
    return {name: why for name, gate in GATES.items() if (why := gate(candidate))}


def _conflict(candidate: Candidate) -> str | None:
    flows = " and ".join(conflict.agents[1] for conflict in candidate.conflicts)
    return f"fundamental is at odds with {flows}" if flows else None


def _investment_rating(candidate: Candidate) -> str | None:
    rating = candidate.lenses.investment.rating
    return None if rating in BUYS else f"the investment lens says {rating}"


def _momentum_sell(candidate: Candidate) -> str | None:
    return "the momentum lens says sell" if candidate.lenses.momentum.rating == "sell" else None


def _no_plan(candidate: Candidate) -> str | None:
    return None if candidate.thesis else "the price range is unknown or zero, so no stop can be set"


def _weak_thesis(candidate: Candidate) -> str | None:
    if candidate.thesis is None or candidate.thesis.score >= MIN_THESIS_SCORE:
        return None
    parts = candidate.thesis.parts
    weakest = min(parts.values(), key=lambda part: part.score).assessment.rstrip(".")
    return (
        f"the thesis scores {candidate.thesis.score}, under {MIN_THESIS_SCORE} "
        f"({weakest[0].lower()}{weakest[1:]})"
    )


def _poor_payoff(candidate: Candidate) -> str | None:
    if candidate.thesis is None or settle(candidate.thesis.plan.payoff) >= MIN_PAYOFF:
        return None
    return f"the second target gains only {candidate.thesis.plan.payoff:.2f} of what the stop risks"


def _fresh_news(candidate: Candidate) -> str | None:
    """Good news that lifted a momentum `sell` to `stand_aside` must not open the way to a BUY."""
    outcomes = candidate.lenses.momentum.outcomes
    guarded = next((each.why for each in outcomes if each.flag == "fresh_news_guard"), None)
    return news_against(+1, candidate.evidence) or guarded


GATES: Mapping[str, Callable[[Candidate], str | None]] = {
    "flow_conflict": _conflict,
    "investment_rating": _investment_rating,
    "momentum_sell": _momentum_sell,
    "no_plan": _no_plan,
    "weak_thesis": _weak_thesis,
    "poor_payoff": _poor_payoff,
    "defer_execution": lambda candidate: obstacle(candidate.evidence.trading_state),
    "fresh_news_guard": _fresh_news,
    "degraded": lambda candidate: missing_objectors(candidate.evidence),
}
