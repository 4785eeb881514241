"""Decides each subject's card: lanes, lenses, then verdict, thesis and Trade Score."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from newsjury.events.assessment import Assessment
from newsjury.events.card import Card
from newsjury.events.item import Item, Subject
from newsjury.events.result import LinkedTicker
from newsjury.governance.collect_results import Answer, lost_agents
from newsjury.governance.evidence import Evidence
from newsjury.governance.findings import MIN_QUOTED_DIRECTION, quotable_findings
from newsjury.governance.lanes import fold_lanes
from newsjury.governance.lenses.fresh_news_guard import fresh_news
from newsjury.governance.lenses.judge import rate_lenses
from newsjury.governance.lenses.scoring import can_be_rated
from newsjury.governance.narrative.investment import investment_lens
from newsjury.governance.narrative.momentum import momentum_lens
from newsjury.governance.tally import tally
from newsjury.governance.thesis.build import complete_thesis, draft_thesis
from newsjury.governance.trade_score import trade_score
from newsjury.governance.verdict.action import decide_verdict


def decide_cards(
    item: Item, answers: Sequence[Answer], links: Mapping[str, LinkedTicker]
) -> Iterator[Card]:
    by_ticker, lost = _assessments_by_ticker(answers), lost_agents(answers)
    for subject in item.subjects:
        assessments = by_ticker.get(subject.ticker, {})
        lanes = fold_lanes(item.expected, assessments)
        # A card without a rating quotes nothing.
        quoted = assessments if can_be_rated(lanes) else {}
        evidence = Evidence(
            ticker=subject.ticker,
            lanes=lanes,
            trading_state=subject.trading_state,
            assessments=assessments,
            findings=quotable_findings(quoted, item.as_of, MIN_QUOTED_DIRECTION),
            fresh_news=fresh_news(item, subject, links.get(subject.ticker)),
            lost_agents=lost,
        )
        yield _card(item, subject, evidence)


def _card(item: Item, subject: Subject, evidence: Evidence) -> Card:
    lenses = rate_lenses(evidence) if can_be_rated(evidence.lanes) else None
    votes = tally(evidence.assessments, item.profile, item.ledger_weights) if lenses else None
    draft = draft_thesis(evidence, votes, item.as_of.date()) if votes else None
    verdict = decide_verdict(item, votes, evidence, lenses, draft) if lenses and votes else None
    thesis = complete_thesis(draft, verdict, evidence) if draft and verdict else None
    plan = draft.plan if draft else None
    flags = {
        "insufficient_data": thesis is None,
        "degraded": evidence.lost_agents,
        "price_predates_news": evidence.fresh_news,
        "stale_prices": evidence.has_stale_prices,
        "flow_conflict": verdict and verdict.conflicts,
        "fresh_news_guard": verdict and "fresh_news_guard" in verdict.held_by,
    }
    raised = {flag for flag, holds in flags.items() if holds} | (lenses.flags if lenses else set())
    return Card(
        ticker=subject.ticker,
        name=subject.name,
        as_of=item.as_of,
        link_type=subject.link_type,
        via=subject.via,
        prices=evidence.prices,
        lanes=dict(evidence.lanes),
        investment=investment_lens(lenses.investment, evidence, plan) if lenses else None,
        momentum=momentum_lens(lenses.momentum, evidence, plan) if lenses else None,
        verdict=verdict,
        thesis=thesis,
        trade_score=trade_score(evidence, draft.score if draft else None) if lenses else None,
        flags=tuple(sorted(raised)),
    )


def _assessments_by_ticker(answers: Sequence[Answer]) -> dict[str, dict[str, Assessment]]:
    """By ticker, then by agent. An agent's first assessment of a ticker counts."""
    found: dict[str, dict[str, Assessment]] = defaultdict(dict)
    for spec, result in answers:
        if result.status == "ok":
            for assessment in result.assessments:
                found[assessment.ticker].setdefault(spec.agent_id, assessment)
    return found
