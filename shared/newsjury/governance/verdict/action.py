"""From the tally to an action, with the steps written out."""

from newsjury.events.item import Item
from newsjury.events.verdict import Action, Verdict
from newsjury.governance.evidence import Evidence
from newsjury.governance.lenses.judge import Lenses
from newsjury.governance.tally import Tally
from newsjury.governance.thesis.draft import Draft
from newsjury.governance.verdict.buy_gates import Candidate, objections
from newsjury.governance.verdict.cautions import cautions
from newsjury.governance.verdict.claims import claims
from newsjury.governance.verdict.conviction import conviction
from newsjury.governance.verdict.flow_conflict import flow_conflicts
from newsjury.governance.verdict.kelly_size import PRIOR_PLANS, kelly_size
from newsjury.numbers import rounded
from newsjury.text import listed

BUY_FROM = 0.25
AVOID_FROM = -0.25


def decide_verdict(
    item: Item, votes: Tally, evidence: Evidence, lenses: Lenses, thesis: Draft | None
) -> Verdict:
    conflicts = flow_conflicts(evidence.assessments, item.as_of)
    earned = action_of(votes.score)
    held = objections(Candidate(evidence, lenses, conflicts, thesis)) if earned == "BUY" else {}
    action = "HOLD" if held else earned
    size = None
    if action == "BUY" and thesis:
        plan = thesis.plan
        size = kelly_size(votes.score, plan.payoff, plan.stop_distance, item.plan_record)
    level, why_level = conviction(votes, in_conflict=bool(conflicts))
    caveats = cautions(action, votes, evidence, thesis)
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
        cautions=tuple(caveats),
        odds=size.odds if size else None,
        reasoning="\n".join(steps),
    )


def action_of(score: float) -> Action:
    if score >= BUY_FROM:
        return "BUY"
    return "AVOID" if score <= AVOID_FROM else "HOLD"


def _scoring(votes: Tally, earned: Action) -> str:
    if votes.score == votes.mean:
        return f"A weighted score of {votes.score:+.3f} earns {earned}."
    return (
        f"A weighted score of {votes.mean:+.3f}, moved to {votes.score:+.3f} because "
        f"{listed(votes.agreeing)} agree, earns {earned}."
    )
