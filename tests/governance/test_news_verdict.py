import pytest

from newsjury.events.result import LinkedTicker
from newsjury.governance.news.top_signal import urgency_of
from tests.support.jury import NEWS_SEATS, answer, assessment, jury_item, news_answer, signal_of

BYSTANDERS = [news_answer(agent, 0.05, 0.8, 0) for agent in NEWS_SEATS]


def top(*results, **fields):
    return signal_of(*results, item=jury_item(**fields)).top_signal


@pytest.mark.parametrize(
    ("impact", "urgency"),
    [
        (0.85, "FLASH"),
        (0.849, "ALERT"),
        (0.1 + 0.7 - 0.2, "ALERT"),
        (0.599, "DIGEST"),
        (0.35, "DIGEST"),
        (0.349, "FYI"),
    ],
)
def test_urgency_follows_impact_without_float_noise(impact, urgency):
    assert urgency_of(impact) == urgency


def test_agents_outside_their_field_barely_dilute_a_story():
    results = news_answer("signalscope", 0.9), news_answer("sectorscan", 0.7, 0.7, 0.8)
    assert top(*results, *BYSTANDERS).impact_score == pytest.approx(0.755, abs=0.001)


def test_one_wrong_agent_moves_the_verdict_at_most_halfway_and_is_called_out():
    verdict = top(news_answer("signalscope", 0.2), news_answer("macromind", 1, 1, 1), *BYSTANDERS)
    assert verdict.impact_score == pytest.approx(0.562, abs=0.001)
    assert verdict.critique[0].startswith("macromind is an outlier")


def test_the_agent_with_the_highest_impact_gives_the_headline_and_the_type():
    verdict = top(
        news_answer("signalscope", 0.5, signal_type="earnings"),
        news_answer("policyradar", 0.7, signal_type="policy_change", summary_zh="政策"),
    )
    assert (verdict.headline, verdict.summary_zh) == ("What policyradar saw", "政策")
    assert verdict.signal_type == "policy_change"
    assert "Why signalscope" in verdict.reasoning
    assert "Why policyradar" in verdict.reasoning
    assert verdict.critique == ()


@pytest.mark.parametrize(
    ("specialist", "seen_as", "urgency"),
    [
        ("policyradar", "policy_change", "FLASH"),
        ("macromind", "geopolitical", "FLASH"),
        ("policyradar", "earnings", "ALERT"),
        ("sectorscan", "policy_change", "ALERT"),
    ],
)
def test_a_specialists_flash_stands_only_when_signalscope_seconds_it(specialist, seen_as, urgency):
    results = news_answer("signalscope", 0.5, signal_type=seen_as), news_answer(specialist, 0.9)
    assert top(*results).urgency == urgency


@pytest.mark.parametrize("flag", ["stale_news", "copy"])
def test_old_or_repeated_news_is_at_most_a_digest(flag):
    policy = [news_answer(each, 0.9, signal_type="policy_change") for each in NEWS_SEATS]
    verdict = top(*policy, flags=(flag,))
    assert (verdict.urgency, verdict.impact_score) == ("DIGEST", 0.9)
    assert flag in verdict.urgency_note
    assert top(news_answer("signalscope", 0.1), flags=(flag,)).urgency == "FYI"


def test_only_agents_that_succeeded_have_a_vote():
    failed = news_answer("signalscope", 1, status="failed")
    assert top(failed, news_answer("macromind", 0.4)).impact_score == 0.4
    assert top(failed) is None


def test_agents_without_any_confidence_count_equally():
    results = news_answer("signalscope", 0.2, 0), news_answer("macromind", 0.4, 0)
    assert top(*results).impact_score == 0.3


def test_links_are_averaged_and_direct_wins():
    supplier = LinkedTicker(
        ticker="ACME", impact_score=0.8, direction=0.5, link_type="supplier", via=("BOLT",)
    )
    other = LinkedTicker(ticker="BOLT", impact_score=0.7, direction=1)
    signal = signal_of(
        news_answer("signalscope", 0.4, direction=-1),
        news_answer("sectorscan", 0.5, tickers_linked=(supplier, supplier, other)),
    )
    acme = LinkedTicker(ticker="ACME", impact_score=0.6, direction=-0.25)
    assert signal.tickers_linked == (other, acme)
    assert signal.top_signal.critique == (
        "The agents disagree on ACME: sectorscan reads +0.50 and signalscope -1.00.",
    )


def test_a_claim_without_evidence_is_called_out():
    uncited = assessment("signalscope", 0.8, citations=())
    verdict = top(
        answer("signalscope", uncited, impact_score=0.8, reasoning="Because."),
        news_answer("macromind", 0.7, reasoning=""),
    )
    assert verdict.critique == (
        "signalscope cites no evidence for its view of ACME.",
        "macromind gives no reason for an impact of 0.70.",
    )
