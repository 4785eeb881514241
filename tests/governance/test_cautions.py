from datetime import timedelta

import pytest

from newsjury.events.assessment import Citation, Valuation
from tests.support.items import AS_OF
from tests.support.jury import BULLISH, assessment, card_of, event, news_answer

STRONG = {
    **BULLISH,
    "fundamental": assessment("fundamental", 0.5, valuation=Valuation(fair_value=160)),
}
OLD_BARS = Citation(
    kind="bar", subject="ACME", source="x", known_at=AS_OF - timedelta(20), stale=True
)


def test_a_buy_with_a_strong_thesis_needs_no_caution():
    verdict = card_of(**STRONG).verdict
    assert (verdict.action, verdict.cautions) == ("BUY", ())


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"fundamental": 0.5, "broker_intel": 0.1}, 'says "watchlist"'),
        (
            {"fundamental": assessment("fundamental", 0.5, valuation=Valuation(fair_value=50))},
            "more room to fall",
        ),
        (
            {
                "catalyst": assessment(
                    "catalyst", 0, calendar=(event(2, kind="earnings", score=-0.2),)
                )
            },
            "Results are due",
        ),
        ({"technical": assessment("technical", 0.4, citations=(OLD_BARS,))}, "last price is old"),
    ],
)
def test_a_buy_says_what_speaks_against_acting_on_it(change, said):
    verdict = card_of(**{**STRONG, **change}).verdict
    assert verdict.action == "BUY"
    assert any(said in caution and caution in verdict.reasoning for caution in verdict.cautions)


def test_any_verdict_says_when_it_rests_on_few_agents_or_predates_news():
    verdict = card_of(news_answer("signalscope", 0.9, direction=-1), technical=0.1).verdict
    few, news = verdict.cautions
    assert "only technical" in few
    assert "after the last close" in news
