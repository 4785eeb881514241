"""The part of a thesis that the verdict needs: the plan and the score."""

import datetime as dt
from typing import NamedTuple

from newsjury.events.thesis import EdgeKind, Positioning, SubScore
from newsjury.governance.evidence import Evidence
from newsjury.governance.tally import Tally
from newsjury.governance.thesis import sub_scores
from newsjury.governance.thesis.edge import crowd, strongest_edge
from newsjury.governance.thesis.plan import Plan, draw_plan


class Draft(NamedTuple):
    plan: Plan
    score: int
    parts: dict[str, SubScore]
    edge: EdgeKind
    positioning: Positioning


def draft_thesis(evidence: Evidence, votes: Tally, today: dt.date) -> Draft | None:
    """None when there are no prices to plan on."""
    plan = draw_plan(evidence, today)
    if plan is None:
        return None
    edge, others = strongest_edge(evidence, plan.close), crowd(evidence, plan.close)
    catalyst, timeline = sub_scores.catalyst_and_timeline(evidence, edge)
    parts = {
        "catalyst": catalyst,
        "asymmetry": sub_scores.asymmetry(plan),
        "timeline": timeline,
        "edge": sub_scores.edge_score(edge, others, evidence),
        "conviction": sub_scores.alignment(votes),
    }
    score = sum(part.score for part in parts.values())
    return Draft(plan, score, parts, edge.kind if edge else "none", others.positioning)
