"""`smart_money`: what the large brokers, foreign investors and insiders are doing."""

from newsjury.agent import assess_subjects
from newsjury.events.assessment import Assessment
from newsjury.events.facts.flows import InsiderTrade
from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.market.companies.filers import filed_by
from newsjury.market.snapshots.table import SnapshotView
from newsjury.numbers import by_side
from newsjury_agents.assessment_builder import AssessmentBuilder
from newsjury_agents.snapshot.insiders import WINDOW_DAYS, describe_dealings, insider_dealings
from newsjury_agents.snapshot.smart_money.brokers import score_brokers
from newsjury_agents.snapshot.smart_money.flow_score import FlowScore
from newsjury_agents.snapshot.smart_money.foreign import note_ownership, score_foreign_flow

WEIGHTS = {"brokers": 0.55, "foreign": 0.45, "insiders": 0.3}
LEANING = 0.2
"""From this score on, a kind of flow takes a side and the phase is no longer neutral."""
AGREEMENT = 0.1
"""Added to the size of the score, and to the confidence, when brokers and foreigners agree."""
CONFLICT_DISCOUNT = 0.7
BUYING_CONFIDENCE, SELLING_CONFIDENCE = 0.55, 0.35


def analyze(item: Item, snapshots: SnapshotView) -> AgentResult:
    return assess_subjects("smart_money", item, lambda ticker: snapshots.cached(assess, ticker))


def assess(view: SnapshotView, ticker: str) -> Assessment | str:
    draft = AssessmentBuilder(ticker)
    brokers, foreign = score_brokers(view, draft), score_foreign_flow(view, draft)
    insiders = None if brokers else _score_insiders(view, draft)
    flows = {"brokers": brokers, "foreign": foreign, "insiders": insiders}
    weighted = [(WEIGHTS[name], flow) for name, flow in flows.items() if flow]
    if not weighted:
        if filed_by(view, InsiderTrade, ticker):
            return f"No insider has traded on the open market in {WINDOW_DAYS} days."
        return "No recent broker activity, foreign flow or insider trades are known."
    note_ownership(view, draft)
    total = sum(weight for weight, _ in weighted)
    score = sum(weight * flow.score for weight, flow in weighted) / total
    confidence = sum(weight * flow.confidence for weight, flow in weighted) / total

    side = agreement = 0
    if brokers and foreign:
        side = by_side(brokers.score, LEANING, -1, 0, 1)
        agreement = side * by_side(foreign.score, LEANING, -1, 0, 1)
        draft.note("foreign_agreement", {1: "agrees", 0: "unclear", -1: "disagrees"}[agreement])
    if agreement > 0:
        score, confidence = score + AGREEMENT * side, confidence + AGREEMENT
    elif agreement < 0:
        confidence *= CONFLICT_DISCOUNT
        draft.flag("flow_conflict")
    phase = by_side(score, LEANING, "distribution", "neutral", "accumulation")
    draft.note("phase", "conflict" if agreement < 0 else phase)
    return draft.assessment(score, confidence)


def _score_insiders(view: SnapshotView, draft: AssessmentBuilder) -> FlowScore | None:
    dealings = insider_dealings(view, draft.ticker)
    if dealings is None:
        return None
    describe_dealings(draft, dealings)
    confidence = BUYING_CONFIDENCE if dealings.score > 0 else SELLING_CONFIDENCE
    return FlowScore(dealings.score, confidence)
