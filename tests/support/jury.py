"""A full jury with made-up answers, for tests of governance and of the views."""

from datetime import date, timedelta

from newsjury.events.assessment import (
    Assessment,
    CalendarEntry,
    Citation,
    Finding,
    PriceLevels,
    Value,
)
from newsjury.events.item import Subject
from newsjury.events.result import AgentResult, LinkedTicker
from newsjury.events.roster import AgentSpec
from newsjury.governance.decide import decide
from tests.support.items import AS_OF, make_item

NEWS_SEATS = {
    "signalscope": ("sentiment", 3),
    "macromind": ("macro", 1),
    "sectorscan": ("sentiment", 2),
    "sentimentpulse": ("sentiment", 1),
    "policyradar": ("macro", 1),
}
SNAPSHOT_SEATS = {
    "smart_money": ("smart_money", 2),
    "broker_intel": ("smart_money", 1),
    "news_sentiment": ("sentiment", 1),
    "fundamental": ("fundamental", 1),
    "technical": ("technical", 1),
    "volume_flow": ("volume_flow", 1),
    "catalyst": (None, 1),
    "risk": (None, 1),
}
AGENT_SPECS = tuple(
    AgentSpec(agent_id=agent, role=role, lane=lane, weight=weight)
    for role, agent_specs in (("news", NEWS_SEATS), ("snapshot", SNAPSHOT_SEATS))
    for agent, (lane, weight) in agent_specs.items()
)
THEMES = {"fundamental": "earnings", "technical": "chart", "volume_flow": "chart", "risk": "risk"}


def prices(**fields):
    usual = {
        "close": 100.0,
        "date": date(2024, 10, 14),
        "currency": "USD",
        "atr": 2.0,
        "support": 92.0,
        "resistance": 108.0,
        "high_52w": 125.0,
        "low_52w": 70.0,
        "volatility": 0.3,
    }
    return PriceLevels(**{**usual, **fields})


def assessment(agent, score, ticker="ACME", **fields):
    figure = round(abs(score) * 100, 1)
    usual = {
        "confidence": 0.8,
        "values": (Value(name="reading", value=figure),),
        "findings": (
            Finding(
                text=f"The {agent} gauge reads {figure}.",
                theme=THEMES.get(agent, "flow"),
                direction=score,
            ),
        ),
        "citations": (
            Citation(
                kind="bar", subject=ticker, source=f"{agent}.csv", known_at=AS_OF - timedelta(1)
            ),
        ),
        "prices": prices() if agent == "technical" else None,
    }
    return Assessment(ticker=ticker, score=score, **{**usual, **fields})


def answer(agent, *assessments, **fields):
    return AgentResult(
        **{"agent_id": agent, "item_id": "item", "assessments": assessments, **fields}
    )


def news_answer(agent, impact, confidence=0.8, relevance=1.0, direction=None, **fields):
    """With a `direction`, the agent links ACME."""
    if direction is not None:
        link = LinkedTicker(ticker="ACME", impact_score=impact, direction=direction)
        fields["tickers_linked"] = (link,)
    usual = {"summary_en": f"What {agent} saw", "reasoning": f"Why {agent} thinks so."}
    return answer(
        agent,
        impact_score=impact,
        confidence_score=confidence,
        relevance=relevance,
        **{**usual, **fields},
    )


def signal_of(*results, item=None, **scores):
    """Each keyword is an agent with its score or assessment. All other agents abstain."""
    given = [
        answer(agent, each if isinstance(each, Assessment) else assessment(agent, each))
        for agent, each in scores.items()
    ]
    item = item or jury_item()
    rest = [answer(spec.agent_id, status="abstained", reasoning="No data.") for spec in AGENT_SPECS]
    return decide(item, [*results, *given, *rest])


def card_of(*results, item=None, **scores):
    return signal_of(*results, item=item, **scores).cards[0]


def jury_item(*tickers, **fields):
    return make_item(
        *tickers or ["ACME"], **{"expected": AGENT_SPECS, "headline": "News", **fields}
    )


def item_about(**subject_fields):
    return jury_item(subjects=(Subject(ticker="ACME", name="Acme Inc.", **subject_fields),))


def event(days_to_go=23, **fields):
    day = AS_OF.date() + timedelta(days_to_go)
    usual = {"kind": "ex_dividend", "date": day, "days_to_go": days_to_go, "score": 0.2}
    return CalendarEntry(**{**usual, **fields})


BULLISH = {
    "smart_money": 0.6,
    "broker_intel": 0.3,
    "news_sentiment": 0.2,
    "fundamental": 0.5,
    "technical": 0.4,
    "catalyst": assessment("catalyst", 0.1, calendar=(event(),)),
}
"""Scores that pass every gate to a BUY."""
FALLING_CHART = {
    "technical": -0.49,
    "volume_flow": -0.49,
    "smart_money": 0.2,
    "fundamental": 0.9,
    "catalyst": assessment("catalyst", 0.6, calendar=(event(),)),
}
"""Over `BULLISH`: a verdict score that still earns BUY, and a momentum that is a sell."""
