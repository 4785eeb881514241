"""How much a story matters, overall and to each company that it names."""

from collections.abc import Sequence
from typing import NamedTuple

from newsjury.events.base import SignalType
from newsjury.events.reading import Genre, Happening, Mention
from newsjury.numbers import clamp
from newsjury.reading.extraction.wording import Wording
from newsjury.reading.linking import SUBJECT_RELEVANCE, Link
from newsjury.reading.materiality import UNKNOWN_PARTY
from newsjury.reading.model.classifier import Classification, Tone
from newsjury.reading.taxonomy import PUBLIC_TYPES, kind_of
from newsjury.text import shortened

WEAK_IMPACT: dict[Genre, float] = {
    "other": 0.24,
    "price_move": 0.22,
    "preview": 0.2,
    "opinion": 0.16,
    "recap": 0.14,
    "transcript": 0.12,
    "list": 0.08,
    "holdings": 0.08,
    "solicitation": 0.06,
    "promotion": 0.05,
}
TOPIC_TYPES: dict[str, SignalType] = {
    "Analyst Update": "analyst_action",
    "Company | Product News": "product",
    "Currencies": "macro_event",
    "Dividend": "capital_return",
    "Earnings": "earnings",
    "Energy | Oil": "macro_event",
    "Fed | Central Banks": "macro_event",
    "Financials": "earnings",
    "Legal | Regulation": "legal",
    "M&A | Investments": "merger",
    "Macro": "macro_event",
    "Personnel Change": "management",
    "Treasuries | Corporate Debt": "macro_event",
}
SURE_TOPIC, CLEAR_TONE = 0.6, 0.5
UNLISTED_EVENT_IMPACT = 0.46
"""For a kind of event that the tables lack, when the model is sure of its topic and tone."""
BYSTANDER_SHARE = 0.4
"""Of a happening's impact, for a company that is named beside it."""
NAME_CHARS = 120
FACT_WEIGHT = 0.6
"""In a company's direction, the share of what happened; the rest is the model's tone."""
OUTLOOK_WEIGHT = 2.0
"""When results and outlook disagree, the outlook counts this many times."""


class Gist(NamedTuple):
    genre: Genre
    signal_type: SignalType
    impact: float
    happenings: tuple[Happening, ...] = ()


def gist_of(wording: Wording, model_says: Classification) -> Gist:
    """Wording decides where it knows the kind of event, and the model's topic elsewhere."""
    by_topic = _topic_type(wording, model_says)
    happenings = wording.happenings
    if by_topic == "macro_event" and not wording.links:
        # "The IMF cuts its forecast" is worded like a company's guidance.
        happenings = tuple(each for each in happenings if kind_of(each.name).is_public)
    if happenings:
        lead = happenings[0]
        return Gist("event", kind_of(lead.name).type, lead.impact, happenings)
    if wording.genre not in ("event", "other"):
        signal_type = wording.signal_type or by_topic or "routine_news"
        return Gist(wording.genre, signal_type, WEAK_IMPACT[wording.genre])
    has_company = any(link.relevance >= SUBJECT_RELEVANCE for link in wording.links)
    if by_topic and abs(model_says.tone.score) >= CLEAR_TONE:
        known = has_company or by_topic in PUBLIC_TYPES
        return Gist("event", by_topic, UNLISTED_EVENT_IMPACT * (1 if known else UNKNOWN_PARTY))
    mentioned = None if wording.happenings else wording.signal_type
    return Gist("other", mentioned or by_topic or "routine_news", WEAK_IMPACT["other"])


def mention_of(link: Link, tone: Tone, gist: Gist, wording: Wording) -> Mention:
    own = [each for each in gist.happenings if link.ticker in each.tickers]
    # The tone of a headline about one company says nothing of another that is only tagged.
    is_a_mere_tag = not link.span and wording.names_a_subject
    if link.relevance < SUBJECT_RELEVANCE:
        impact = 0.0
    elif own:
        impact = own[0].impact
    else:
        impact = gist.impact * (BYSTANDER_SHARE if gist.happenings or is_a_mere_tag else 1.0)
    return Mention(
        ticker=link.ticker,
        name=shortened(link.name, NAME_CHARS),
        relevance=link.relevance,
        tone=tone.score,
        confidence=tone.confidence,
        impact=clamp(impact),
        direction=0.0 if is_a_mere_tag else _direction(own, tone.score),
    )


def _topic_type(wording: Wording, model_says: Classification) -> SignalType | None:
    signal_type = TOPIC_TYPES.get(model_says.topic)
    if model_says.topic_confidence < SURE_TOPIC or wording.flags:
        return None
    if signal_type in PUBLIC_TYPES and not wording.has_macro_word:
        return None
    return signal_type


def _direction(happenings: Sequence[Happening], tone: float) -> float:
    weighted = [
        (each.impact * (OUTLOOK_WEIGHT if kind_of(each.name).type == "guidance" else 1), each.sign)
        for each in happenings
        if each.sign
    ]
    if not weighted:
        return tone
    sign = sum(weight * sign for weight, sign in weighted) / sum(weight for weight, _ in weighted)
    return clamp(FACT_WEIGHT * sign + (1 - FACT_WEIGHT) * tone)
