"""What holds for every agent of the roster, whatever it reads."""

import datetime as dt
import math
import random
from functools import cache

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from newsjury.events.batch import batched
from newsjury.events.facts.prices import Bar, Halt, Split
from newsjury.events.facts.research import Research
from newsjury.events.news import NewsItem
from newsjury.events.result import AgentResult
from newsjury.events.roster import ROSTER
from newsjury.market.snapshots.table import SnapshotTable
from newsjury.reading.model.classifier import load_model
from newsjury_agents.answer import answer
from newsjury_agents.registry import load_agent
from newsjury_embedded.synthetic import generate_market
from newsjury_ingest.intake.admission import Intake
from tests.support.items import AS_OF

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

MARKET = generate_market(AS_OF, sessions=110, recent=50)
COMPANIES = MARKET.companies[0], MARKET.companies[6]
"""One in the United States and one in Indonesia."""
LATE = MARKET.tickers[1], MARKET.tickers[7]
HEADLINES = (
    "{} cuts its outlook as orders slow",
    "US imposes new export controls on {}",
    "Fed cuts interest rates by 50 basis points; {} rises",
)
UNDATED = dt.datetime(1950, 1, 1, tzinfo=dt.UTC)


@cache
def model():
    return load_model(None)


@cache
def whole_market():
    """With events that the invented market lacks, and a correction of every tenth fact."""
    facts = list(MARKET.facts())
    for company in COMPANIES:
        for days in (10, 30):
            time = AS_OF - dt.timedelta(days=days)
            common = {"subject": company.ticker, "source": "test", "known_at": time}
            facts += [
                Halt(**common, halted_at=time),
                Split(**common, date=time.date() - dt.timedelta(days=15), ratio=1.1),
                Research(**common, topic="debates", text=f"{days}", url="https://example.com"),
            ]
    return facts + [corrected(fact) for fact in facts[::10] if fact.known_at > UNDATED]


def corrected(fact):
    changes = {name: 0.9 * value for name, value in fact if type(value) is float}
    return fact.model_copy(update={**changes, "known_at": fact.known_at + dt.timedelta(days=9)})


def delayed(fact, as_of):
    """Two peers' data about the past arrives a moment too late."""
    if fact.subject in LATE and UNDATED < fact.known_at <= as_of:
        return fact.model_copy(update={"known_at": as_of + dt.timedelta(microseconds=1)})
    return fact


def unmoving(facts, price, volume):
    bar = {**dict.fromkeys(("open", "high", "low", "close"), price), "volume": volume}
    return [fact.model_copy(update=bar) if isinstance(fact, Bar) else fact for fact in facts]


def zeroed(fact):
    """With every figure at zero that may be."""
    for name in [name for name, value in fact if type(value) is float]:
        try:
            fact = fact.model_validate({**dict(fact), name: 0})
        except ValueError:
            continue
    return fact


DAMAGES = {
    "whole": lambda facts, as_of, dice: facts,
    "empty": lambda facts, as_of, dice: [],
    "flat": lambda facts, as_of, dice: unmoving(facts, 50, dice.choice([1e6, 0, None])),
    "zeros": lambda facts, as_of, dice: [zeroed(fact) for fact in facts],
    "short": lambda facts, as_of, dice: since(facts, as_of - dt.timedelta(dice.uniform(0, 35))),
    "gappy": lambda facts, as_of, dice: dice.sample(facts, dice.randrange(len(facts))),
}


def since(facts, start):
    return [fact for fact in facts if fact.known_at > start]


def results(table, as_of):
    """Every agent's answers to a review and to some news, as ingest would stamp them."""
    intake = Intake(table, model())
    news = [NewsItem(kind="review", tickers=[company.ticker for company in COMPANIES])]
    news += [
        NewsItem(
            headline=headline.format(f"{company.name} (${company.ticker})"),
            tickers=[company.ticker],
        )
        for company in COMPANIES
        for headline in HEADLINES
    ]
    items = [intake.admit(each, as_of) for each in news]
    return [
        answer(spec.agent_id, load_agent(spec), item, table)
        for item in items
        if not isinstance(item, tuple)
        for spec in ROSTER
    ]


def numbers_in(value):
    if isinstance(value, dict | list | tuple):
        for member in value.values() if isinstance(value, dict) else value:
            yield from numbers_in(member)
    elif isinstance(value, float):
        yield value


@pytest.mark.parametrize("damage", DAMAGES)
@settings(max_examples=2)
@given(minutes_ago=st.integers(0, 45 * 24 * 60), seed=st.integers(0, 1_000))
@example(minutes_ago=20 * 24 * 60, seed=1)
def test_later_facts_change_nothing_and_poor_data_breaks_nothing(damage, minutes_ago, seed):
    as_of = AS_OF - dt.timedelta(minutes=minutes_ago)
    facts = [delayed(fact, as_of) for fact in whole_market()]
    past = [fact for fact in facts if fact.known_at <= as_of]
    past = DAMAGES[damage](past, as_of, random.Random(seed))
    table = SnapshotTable(past)
    expected = results(table, as_of)
    for result in expected:
        assert result.status in ("ok", "abstained"), (result.agent_id, result.error)
        assert all(map(math.isfinite, numbers_in(result.model_dump())))
        assert AgentResult.model_validate_json(result.encode()) == result
        assert all(
            cited.known_at <= as_of for each in result.assessments for cited in each.citations
        )

    for batch in batched(since(facts, as_of)):
        table.apply(batch)
    results(table, AS_OF + dt.timedelta(days=10))  # Leaves the future in the cache.
    assert results(table, as_of) == expected


def test_the_market_gives_every_agent_something_to_say():
    """Else the property above could hold by abstaining."""
    answers = results(SnapshotTable(whole_market()), AS_OF)
    assert {each.agent_id for each in answers if each.status == "ok"} == {
        spec.agent_id for spec in ROSTER
    }
