"""The bull, base and bear cases. Their probabilities are a convention, not a forecast."""

from collections.abc import Iterator, Sequence

from newsjury.events.thesis import Case, Point
from newsjury.governance.findings import Quotable
from newsjury.governance.thesis.plan import Plan
from newsjury.governance.thesis.price_range import Bound

BASE_PROBABILITY = 0.5
TILT = 0.2
"""How much probability a verdict score of 1 moves from the bear case to the bull case."""
POINT_FROM = 0.15
MIN_POINTS, MAX_POINTS = 3, 5


def cases(plan: Plan, score: float, findings: Sequence[Quotable]) -> Iterator[Case]:
    bull = round((1 - BASE_PROBABILITY) / 2 + TILT * score, 2)
    bear = round(1 - BASE_PROBABILITY - bull, 2)
    rows = (
        (plan.bull, bull, _points(+1, findings)),
        (Bound(plan.entry, "the price stays near the last close"), BASE_PROBABILITY, ()),
        (plan.bear, bear, _points(-1, findings)),
    )
    for (price, basis), chance, points in rows:
        change = round(100 * (price / plan.close - 1), 2) + 0.0
        yield Case(probability=chance, price=price, return_pct=change, basis=basis, points=points)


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
