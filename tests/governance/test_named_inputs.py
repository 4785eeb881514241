"""What a rule reads by name must be what an agent writes, or the rule would see nothing."""

from functools import cache
from typing import get_args

import pytest

from newsjury.events import values
from newsjury.events.base import Profile
from newsjury.events.news import NewsItem
from newsjury.events.roster import BUILT_IN
from newsjury.governance.lenses.degraded import OBJECTORS
from newsjury.governance.news.top_signal import ANCHOR, FLASH_SPECIALISTS
from newsjury.governance.tally import VOTERS
from newsjury.governance.verdict.flow_conflict import FLOW_AGENTS
from newsjury.runtime.settings import Settings
from newsjury_embedded.replay import Replay
from newsjury_embedded.synthetic import generate_market
from tests.support.items import AS_OF

FIGURES = [each for each in vars(values).values() if isinstance(each, values.Figure)]


@cache
def assessments():
    """By agent, from reviews of a generated market."""
    market = generate_market(AS_OF, sessions=110, recent=50)
    review = NewsItem(kind="review", tickers=market.tickers[:6])
    signal = Replay(Settings(), market.facts()).process(review, AS_OF).signal
    return {result.agent_id: result.assessments for result in signal.agents_breakdown}


@pytest.mark.parametrize("figure", FIGURES, ids=lambda figure: figure.name)
def test_each_figure_that_a_rule_reads_is_written_by_its_agent_as_a_number(figure):
    written = {type(each.value(figure.name)) for each in assessments()[figure.agent_id]}
    assert written - {type(None)} == {float}


def test_each_kind_of_event_that_a_rule_reads_is_on_the_catalysts_calendar():
    kinds = {entry.kind for each in assessments()["catalyst"] for entry in each.calendar}
    assert {values.EARNINGS, values.EX_DIVIDEND} <= kinds


def test_each_agent_that_a_rule_names_is_built_in():
    assert {*get_args(values.ScoredAgent), ANCHOR} <= BUILT_IN.keys()


def test_the_roster_gives_the_rules_their_agents():
    assert set(OBJECTORS) == {"fundamental", "risk", "signalscope"}
    assert set(FLOW_AGENTS) == {"smart_money", "broker_intel"}
    assert set(FLASH_SPECIALISTS) == {"policyradar", "macromind"}


@pytest.mark.parametrize("profile", get_args(Profile))
def test_the_votes_of_a_profile_total_one(profile):
    assert sum(vote[profile] for vote in VOTERS.values()) == pytest.approx(1)
