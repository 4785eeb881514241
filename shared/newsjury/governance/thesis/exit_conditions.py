"""The changes in facts that would end the case for owning a stock."""

from typing import NamedTuple

from newsjury.governance.evidence import Evidence


class ExitCondition(NamedTuple):
    agent_id: str
    value: str
    armed_above: float
    """At or below this, the change has happened already and cannot be waited for."""
    text: str


EXIT_CONDITIONS = (
    ExitCondition(
        "fundamental", "revenue_growth_pct", 0, "revenue, now up {:.1f}% a year, shrinks"
    ),
    ExitCondition(
        "fundamental", "grade_score", 55, "the fundamental grade, now {:.0f}, falls under 55"
    ),
    ExitCondition(
        "fundamental", "net_margin_pct", 0, "the net margin of {:.1f}% turns into a loss"
    ),
)
BACKING = 0.15
LANE_EXIT_CONDITIONS = {
    "smart_money": "the big buyers (now {:+.2f}) turn to selling",
    "fundamental": "the fundamental score, now {:+.2f}, turns negative",
    "technical": "the chart, now {:+.2f}, turns down",
}
MOST = 2


def exit_conditions(evidence: Evidence) -> list[str]:
    """Clauses, the company's own figures first. Empty when nothing supports the stock now."""
    figures = [
        wire.text.format(figure)
        for wire in EXIT_CONDITIONS
        if (figure := evidence.figure(wire.agent_id, wire.value)) is not None
        and figure > wire.armed_above
    ]
    lanes = [
        LANE_EXIT_CONDITIONS[name].format(lane.score)
        for name, lane in evidence.lanes.items()
        if name in LANE_EXIT_CONDITIONS
        and lane.score >= BACKING
        and not (figures and name == "fundamental")
    ]
    return [*figures, *lanes][:MOST]
