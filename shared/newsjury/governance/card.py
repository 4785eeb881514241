"""Decides one company's card."""

from collections.abc import Iterable

from newsjury.events.assessment import Assessment
from newsjury.events.card import Card
from newsjury.events.item import Item, Subject
from newsjury.events.result import LinkedTicker
from newsjury.governance.evidence import Evidence
from newsjury.governance.lanes import fold_lanes
from newsjury.governance.lenses.fresh_news_guard import fresh_news
from newsjury.governance.lenses.judge import judge
from newsjury.governance.lenses.notes import investment_lens, momentum_lens
from newsjury.governance.lenses.scoring import can_be_rated
from newsjury.governance.roll_call import Answer, lost_agents


def decide_card(
    item: Item, subject: Subject, answers: list[Answer], link: LinkedTicker | None
) -> Card:
    assessments = _assessments_of(subject.ticker, answers)
    evidence = Evidence(
        lanes=fold_lanes(item.expected, assessments),
        trading_state=subject.trading_state,
        assessments=assessments,
        fresh_news=fresh_news(item, subject, link),
        lost_agents=lost_agents(answers),
    )
    lenses = judge(evidence) if can_be_rated(evidence.lanes) else None
    flags = lenses.flags if lenses else {"insufficient_data"}
    if evidence.fresh_news:
        flags.add("price_predates_news")
    if evidence.lost_agents:
        flags.add("degraded")
    return Card(
        ticker=subject.ticker,
        name=subject.name,
        as_of=item.as_of,
        link_type=subject.link_type,
        via=subject.via,
        prices=evidence.prices,
        lanes=dict(evidence.lanes),
        investment=investment_lens(lenses.investment, evidence) if lenses else None,
        momentum=momentum_lens(lenses.momentum, evidence) if lenses else None,
        flags=tuple(sorted(flags)),
    )


def _assessments_of(ticker: str, answers: Iterable[Answer]) -> dict[str, Assessment]:
    found: dict[str, Assessment] = {}
    for seat, result in answers:
        if result.status == "ok":
            for assessment in result.assessments:
                if assessment.ticker == ticker:
                    found[seat.agent_id] = assessment
                    break
    return found
