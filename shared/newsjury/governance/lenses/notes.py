"""The lenses as a card shows them, with their notes for the reader."""

from newsjury.events.card import InvestmentLens, MomentumLens
from newsjury.governance.evidence import Evidence
from newsjury.governance.lenses.judge import Judged
from newsjury.governance.lenses.scoring import composite_of


def investment_lens(lens: Judged, evidence: Evidence) -> InvestmentLens:
    leader = max(lens.contributions, key=lambda lane: abs(lens.contributions[lane]))
    return InvestmentLens(
        score=lens.score,
        composite_1_10=composite_of(lens.score),
        rating=lens.rating,
        confidence=lens.confidence,
        contributions=lens.contributions,
        reasoning=lens.reasoning,
        fair_value_note="No valuation against peers is known.",
        thesis=f"The {leader} lane counts most, at {evidence.lanes[leader].score:+.2f}.",
        exit_conditions=(f"The {leader} lane changes sign.",),
    )


def momentum_lens(lens: Judged, evidence: Evidence) -> MomentumLens:
    return MomentumLens(
        score=lens.score,
        composite_1_10=composite_of(lens.score),
        rating=lens.rating,
        confidence=lens.confidence,
        contributions=lens.contributions,
        reasoning=lens.reasoning,
        entry_trigger="No entry level is set.",
        stop_note="No stop level is set.",
    )
