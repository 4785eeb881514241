import pytest

from newsjury.events.facts.context import SocialPost
from tests.support.newsroom import Desk, after, by_ticker, result_of
from tests.support.prices import make_bars

ROUTINE = "Zorblat shares edge lower"


def posts(hours, **fields):
    return [
        SocialPost(
            **{"subject": "ZORB", "source": "reddit", "platform": "reddit", **fields},
            id=f"{hour}",
            known_at=after(hour),
        )
        for hour in hours
    ]


def today(count, **fields):
    return posts([-number / 10 for number in range(1, count + 1)], **fields)


def usual(per_day):
    return posts([-25 - number * 24 / per_day for number in range(10 * per_day)])


def heard(facts, headline=ROUTINE):
    return result_of(Desk(facts).signal(headline), "sentimentpulse")


@pytest.mark.parametrize("facts", [[], posts([1, 2, 3, 20_000]), posts([-24 * 40])])
def test_it_abstains_without_posts_from_the_month_before_the_item(facts):
    assert heard(facts).status == "abstained"


def test_a_quiet_day_is_no_assessment():
    result = heard(usual(2))
    assert (result.status, result.relevance, result.assessments) == ("ok", 0, ())


@pytest.mark.parametrize(
    ("baseline", "flags"), [(usual(2), ("mention_surge",)), (usual(20), ()), ([], ("no_baseline",))]
)
def test_a_surge_is_measured_against_the_tickers_own_baseline(baseline, flags):
    (assessment,) = heard([*baseline, *today(20, sentiment="bullish")]).assessments
    assert assessment.flags == flags
    assert assessment.value("posts_24h") == 20
    assert assessment.score > 0


@pytest.mark.parametrize(("last_close", "diverges"), [(90, True), (110, False)])
def test_bullish_chatter_diverges_from_a_falling_price(last_close, diverges):
    bars = make_bars([100] * 9 + [last_close], "ZORB")
    result = heard([*bars, *today(10, sentiment="bullish")])
    assert ("price_divergence" in result.assessments[0].flags) == diverges
    assert ("背离" in result.summary_zh) == diverges


@pytest.mark.parametrize(
    ("text", "mood"),
    [("calls, to the moon", "bullish"), ("I would never buy this", "bearish"), ("hm", "undecided")],
)
def test_an_unlabelled_post_is_read_by_its_slang(text, mood):
    assert heard(today(10, text=text)).assessments[0].value("mood") == mood


def test_one_author_has_one_voice():
    (assessment,) = heard(today(30, sentiment="bullish", author="loud")).assessments
    assert assessment.value("bullish_authors") == 1


def test_chatter_does_not_water_down_real_news():
    headline = "Zorblat slashes its outlook"
    loud = Desk([*usual(2), *today(40, sentiment="bullish")]).signal(headline)
    assert by_ticker(loud.tickers_linked) == by_ticker(Desk().signal(headline).tickers_linked)
    assert (loud.top_signal.urgency, loud.top_signal.signal_type) == ("ALERT", "guidance")
