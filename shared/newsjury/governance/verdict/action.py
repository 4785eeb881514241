"""From the tally to an action and a conviction, with the steps written out."""

from newsjury.events.item import Item
from newsjury.events.verdict import Action, Verdict
from newsjury.governance.evidence import Evidence
from newsjury.governance.lenses.judge import Lenses
from newsjury.governance.tally import Tally
from newsjury.governance.thesis.build import Draft
from newsjury.governance.verdict.buy_gates import objections
from newsjury.governance.verdict.cautions import cautions
from newsjury.governance.verdict.claims import claims
from newsjury.governance.verdict.flow_conflict import flow_conflicts
from newsjury.governance.verdict.kelly_size import PRIOR_PLANS, kelly_size
from newsjury.numbers import band, by_side, rounded
from newsjury.text import listed

ACTION_FROM = 0.25
"""The size of score that earns `BUY` above zero, and `AVOID` below."""
CONVICTIONS = ((0.50, 5), (0.35, 4), (0.25, 3), (0.10, 2))
WIDE_SPREAD = 0.4
MAX_IN_CONFLICT = 3


def decide_verdict(
    item: Item, votes: Tally, evidence: Evidence, lenses: Lenses, thesis: Draft | None
) -> Verdict:
    conflicts = flow_conflicts(evidence.assessments, item.as_of)
    earned: Action = by_side(votes.score, ACTION_FROM, "AVOID", "HOLD", "BUY")
    held = objections(evidence, lenses, conflicts, thesis) if earned == "BUY" else {}
    action = "HOLD" if held else earned
    size = None
    if action == "BUY" and thesis:
        plan = thesis.plan
        size = kelly_size(votes.score, plan.payoff, plan.stop_distance, item.plan_record)
    level, why_level = _conviction(votes, in_conflict=bool(conflicts))
    caveats = tuple(cautions(action, votes, evidence, thesis))
    steps = [
        _scoring(votes, earned),
        *(f"Conflict: {conflict.text}" for conflict in conflicts),
        *(f"{gate}: {why}; BUY becomes HOLD." for gate, why in held.items()),
        why_level,
        *([size.why] if size else []),
        *(f"Caution: {caveat}" for caveat in caveats),
    ]
    return Verdict(
        action=action,
        score=votes.score,
        conviction=level,
        size_pct=size.pct if size else 0.0,
        profile=item.profile,
        edge_source="ledger" if item.plan_record.resolved >= PRIOR_PLANS else "assumed",
        conflicts=conflicts,
        claims=claims(evidence.findings, votes),
        weights=rounded(votes.weights),
        held_by=held,
        cautions=caveats,
        odds=size.odds if size else None,
        reasoning="\n".join(steps),
    )


def _scoring(votes: Tally, earned: Action) -> str:
    if votes.score == votes.mean:
        return f"A weighted score of {votes.score:+.3f} earns {earned}."
    return (
        f"A weighted score of {votes.mean:+.3f}, moved to {votes.score:+.3f} because "
        f"{listed(votes.agreeing)} agree, earns {earned}."
    )


def _conviction(votes: Tally, in_conflict: bool) -> tuple[int, str]:
    """From 1 to 5, and why: the score's size, less how much the agents disagree."""
    level = band(abs(votes.score), CONVICTIONS, 1)
    steps = [f"The score earns conviction {level}"]
    if votes.spread > WIDE_SPREAD and level > 1:
        level -= 1
        steps.append(f"the agents' spread of {votes.spread:.2f} lowers it to {level}")
    if in_conflict and level > MAX_IN_CONFLICT:
        level = MAX_IN_CONFLICT
        steps.append(f"the conflict caps it at {level}")
    return level, f"{'; '.join(steps)}."
