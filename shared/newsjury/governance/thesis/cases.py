"""The bull, base and bear cases. Their probabilities are a convention, not a forecast."""

from collections.abc import Sequence

from newsjury.events.thesis import Case, Point
from newsjury.governance.findings import Quotable
from newsjury.governance.thesis.plan import Plan
from newsjury.governance.thesis.price_range import Bound

BASE_PROBABILITY = 0.5
TILT = 0.2
"""How much probability a verdict score of 1 moves from the bear case to the bull case."""
POINT_FROM = 0.15
MIN_POINTS, MAX_POINTS = 3, 5


def cases(plan: Plan, score: float, findings: Sequence[Quotable]) -> tuple[Case, Case, Case]:
    bull = round((1 - BASE_PROBABILITY) / 2 + TILT * score, 2)
    bear = round(1 - BASE_PROBABILITY - bull, 2)
    base = Bound(plan.entry, "the price stays near the last close")
    return (
        _case(plan.bull, plan, bull, _points(+1, findings)),
        _case(base, plan, BASE_PROBABILITY, ()),
        _case(plan.bear, plan, bear, _points(-1, findings)),
    )


def _case(bound: Bound, plan: Plan, probability: float, points: tuple[Point, ...]) -> Case:
    return Case(
        probability=probability,
        price=bound.price,
        return_pct=round(100 * (bound.price / plan.close - 1), 2) + 0.0,
        basis=bound.basis,
        points=points,
    )


def _points(side: int, findings: Sequence[Quotable]) -> tuple[Point, ...]:
    """The strongest of each theme. A theme is repeated only to reach three points."""
    leading: dict[str, Quotable] = {}
    repeats = []
    for each in findings:
        if side * each.direction < POINT_FROM:
            continue
        if leading.setdefault(each.theme, each) is not each:
            repeats.append(each)
    chosen = [*leading.values(), *repeats[: max(MIN_POINTS - len(leading), 0)]][:MAX_POINTS]
    return tuple(each.as_point for each in sorted(chosen, key=lambda each: -abs(each.strength)))
