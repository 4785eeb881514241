"""Flow conflict: the fundamental score and the money flows point opposite ways."""

from collections.abc import Mapping
from datetime import datetime

from newsjury.events.assessment import Assessment
from newsjury.events.roster import BUILT_IN
from newsjury.events.verdict import Conflict
from newsjury.governance.findings import known_citations
from newsjury.numbers import settle

FLOW_AGENTS = [name for name, row in BUILT_IN.items() if row.lane == "smart_money"]
MIN_CONFLICT_SCORE = 0.2


def flow_conflicts(assessments: Mapping[str, Assessment], as_of: datetime) -> tuple[Conflict, ...]:
    accounts = assessments.get("fundamental")
    if accounts is None or abs(settle(accounts.score)) <= MIN_CONFLICT_SCORE:
        return ()
    side = 1 if accounts.score > 0 else -1
    quality, movement = ("good", "leaving") if side > 0 else ("poor", "coming in")
    return tuple(
        Conflict(
            agents=("fundamental", agent),
            text=(
                f"The fundamentals are {quality} ({accounts.score:+.2f}), "
                f"but {agent} sees money {movement} ({flow.score:+.2f})."
            ),
            citations=known_citations(accounts, as_of) + known_citations(flow, as_of),
        )
        for agent in FLOW_AGENTS
        if (flow := assessments.get(agent)) and side * settle(flow.score) < -MIN_CONFLICT_SCORE
    )
