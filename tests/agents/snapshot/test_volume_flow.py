from newsjury_agents.snapshot import volume_flow
from tests.support.files import loaded_facts
from tests.support.prices import PRICE_FILES, answer_of, assessment_of, make_bars, walk


def test_heavy_volume_on_falling_days_is_negative():
    found = assessment_of(volume_flow, loaded_facts(PRICE_FILES / "agents" / "heavy_selling.csv"))
    assert found.score < -0.5
    assert found.value("up_down_volume") == 0.33


def test_heavy_volume_on_rising_days_is_positive():
    bars = make_bars([100, 101] * 15, volumes=[1e6, 3e6] * 15)
    assert assessment_of(volume_flow, bars).score > 0.5


def test_a_rise_that_volume_does_not_back_is_a_divergence():
    closes = [100 + day // 2 + 3 * (day % 2) for day in range(30)]
    found = assessment_of(volume_flow, make_bars(closes, volumes=[3e6, 1e6] * 15))
    assert found.value("price_change_pct") > 0 > found.score
    assert "volume_divergence" in found.flags


def test_without_volume_it_abstains():
    assert answer_of(volume_flow, make_bars(walk(30), volumes=[None] * 30)).status == "abstained"


def test_thin_volume_at_a_price_limit_is_no_sign_that_selling_has_dried_up():
    bars = make_bars([1_000] * 29 + [750], "ZETA.JK", volumes=[1e6] * 29 + [1e5])
    assert "price limit" in answer_of(volume_flow, bars, "ZETA.JK").reasoning
