"""Cards on real bars and accounts, across a year."""

import datetime as dt
import re

import pytest

from newsjury.formats.files.report import Report
from newsjury.formats.loading import read_facts
from newsjury.formats.values.options import ReadOptions
from newsjury.runtime.settings import Settings
from newsjury_cli.reviewing.reviewers import LocalReviewer
from newsjury_embedded.replay import Replay
from tests.support.data import REAL_DATA, needs_real_data

pytestmark = needs_real_data

DATA = ["bars/raw/NVDA.csv", "bars/raw/AMD.csv", "financials", "idx/daily/ADRO.csv"]
TICKERS = ["NVDA", "AMD", "ADRO.JK"]


@pytest.fixture(scope="module")
def signals():
    facts = read_facts([REAL_DATA / path for path in DATA], ReadOptions(), Report())
    pipeline = Replay(Settings(), facts)
    days = (dt.datetime(2024, month, 11, 23, tzinfo=dt.UTC) for month in range(1, 13))
    return [signal for day in days for signal, _ in LocalReviewer(pipeline, day).review(TICKERS)]


def test_every_claim_is_cited_in_time_and_its_decimals_are_among_its_agents_values(signals):
    claims = [(signal, claim) for signal in signals for claim in signal.cards[0].verdict.claims]
    assert len(claims) > 3 * len(signals)
    for signal, claim in claims:
        (result,) = (each for each in signal.agents_breakdown if each.agent_id == claim.agent_id)
        values = [each.value for each in result.assessments[0].values]
        numbers = [abs(value) for value in values if isinstance(value, int | float)]
        for figure in re.findall(r"\d[\d,]*\.\d+", claim.text):
            assert float(figure.replace(",", "")) in numbers, claim.text
        assert all(citation.known_at <= signal.as_of for citation in claim.citations)


def test_plans_stay_near_the_price_also_across_a_split(signals):
    for card in (signal.cards[0] for signal in signals):
        levels, close = card.thesis.entry_exit_levels, card.prices.close
        assert 0.7 * close < levels.stop < levels.entry < levels.targets[2] < 2 * close
