import datetime as dt

from newsjury.events.facts.flows import Broker
from newsjury_agents.snapshot.broker_intel import agent as broker_intel
from newsjury_agents.snapshot.broker_intel.rotation import sector_flows
from tests.support.company import STOCK, broker_flow, is_quotable
from tests.support.data import FIXTURES
from tests.support.files import loaded_facts
from tests.support.items import AS_OF
from tests.support.prices import answer_of, assessment_of, view_of

ROTATION = FIXTURES / "flows/rotation"
LAST_WEEK = dt.date(2024, 10, 4)
FOOD = "ZMIE.JK"


def listed(*flows):
    return [*loaded_facts(ROTATION / "companies.csv", ROTATION / "brokers.csv"), *flows]


def test_a_sign_flip_in_two_sectors_is_a_rotation():
    rotation = sector_flows(view_of(loaded_facts(ROTATION))).rotation
    assert (rotation.out_of.sector, rotation.out_of.net) == ("Financials", -800e6)
    assert (rotation.into.sector, rotation.into.net) == ("Consumer Staples", 1.1e12)
    assert rotation.net_change == 900.8e9 + 1.3e12
    assert [flow.net_idr for flow in rotation.evidence] == [-5e8, -3e8, 6e11, 3e11, 2e11]


def test_the_score_follows_the_subjects_sector():
    bank, food = (
        assessment_of(broker_intel, loaded_facts(ROTATION), each) for each in (STOCK, FOOD)
    )
    assert bank.score < -0.2 < 0.5 < food.score
    assert is_quotable(bank)
    assert "sold a net Rp 0.8 billion of Financials" in bank.findings[0].text
    assert len(food.tables["rotation_evidence"]) == 5
    assert [(row["origin"], row["cohort"], row["behaviour"]) for row in food.tables["brokers"]] == [
        ("foreign", "institutional", "accumulating"),
        ("domestic", "institutional", "accumulating"),
    ]


def test_more_of_the_same_is_no_rotation():
    before = [broker_flow("Q1", -1e9, end=LAST_WEEK), broker_flow("Q1", 1e9, FOOD, LAST_WEEK)]
    now = [broker_flow("Q1", -9e9), broker_flow("Q1", 9e9, FOOD)]
    assert sector_flows(view_of(listed(*before, *now))).rotation is None


def test_one_week_alone_is_no_rotation_and_says_so():
    facts = listed(broker_flow("Q1", -9e9), broker_flow("Q1", 9e9, FOOD))
    assert assessment_of(broker_intel, facts, STOCK).flags == ("no_earlier_period",)


def test_in_a_whole_book_only_foreign_and_institutional_brokers_are_followed():
    crowd = Broker(subject="R1", source="registry", cohort="retail")
    flows = [broker_flow("Q1", 9e9), broker_flow("R1", -5e9), broker_flow("U1", -4e9)]
    assert sector_flows(view_of(listed(crowd, *flows))).exposures["Financials"].net == 9e9


def test_longer_windows_are_compared_with_their_like():
    def fortnight(net, end):
        return broker_flow("Q1", net, end=end, start=end - dt.timedelta(days=13))

    facts = listed(fortnight(5e9, dt.date(2024, 9, 27)), fortnight(-2e9, dt.date(2024, 10, 11)))
    flows = sector_flows(view_of(facts))
    assert (flows.days, flows.exposures["Financials"].flipped) == (14, True)


def test_it_abstains_for_other_markets_unknown_sectors_and_old_data():
    facts = loaded_facts(ROTATION)
    assert "Indonesian" in answer_of(broker_intel, facts, "JPM").reasoning
    assert "sector" in answer_of(broker_intel, facts, "ZZZZ.JK").reasoning
    assert "too old" in answer_of(broker_intel, facts, STOCK, AS_OF + dt.timedelta(200)).reasoning
