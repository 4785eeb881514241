"""The changes in facts that would end the case for owning a stock."""

from newsjury.events.base import Lane
from newsjury.events.values import GRADE_SCORE, NET_MARGIN, REVENUE_GROWTH, Figure
from newsjury.governance.evidence import Evidence

FIGURE_EXIT_CONDITIONS: dict[Figure, tuple[float, str]] = {
    REVENUE_GROWTH: (0, "revenue, now up {:.1f}% a year, shrinks"),
    GRADE_SCORE: (55, "the fundamental grade, now {:.0f}, falls under 55"),
    NET_MARGIN: (0, "the net margin of {:.1f}% turns into a loss"),
}
"""Each figure's threshold and clause. A figure at or below its threshold has fallen already."""
MIN_LANE_SCORE = 0.15
LANE_EXIT_CONDITIONS: dict[Lane, str] = {
    "smart_money": "the big buyers (now {:+.2f}) turn to selling",
    "fundamental": "the fundamental score, now {:+.2f}, turns negative",
    "technical": "the chart, now {:+.2f}, turns down",
}
MAX_CONDITIONS = 2


def exit_conditions(evidence: Evidence) -> list[str]:
    """Clauses, the company's own figures first. Empty when nothing supports the stock now."""
    figures = [
        clause.format(value)
        for figure, (threshold, clause) in FIGURE_EXIT_CONDITIONS.items()
        if (value := evidence.figure(figure)) is not None and value > threshold
    ]
    lanes = [
        LANE_EXIT_CONDITIONS[name].format(lane.score)
        for name, lane in evidence.lanes.items()
        if name in LANE_EXIT_CONDITIONS
        and lane.score >= MIN_LANE_SCORE
        and not (figures and name == "fundamental")
    ]
    return [*figures, *lanes][:MAX_CONDITIONS]
