import pytest

from newsjury.reading.sentences import SENTENCES
from newsjury.reading.taxonomy import KINDS
from tests.support.newsroom import Desk


def top_of(headline, **fields):
    return Desk().signal(headline, **fields).top_signal


@pytest.mark.parametrize(
    ("headline", "english", "chinese"),
    [
        (
            "Zorblat slashes its outlook; shares plunge 14%",
            "Zorblat (ZORB) cut its outlook. Its shares are down 14%. Negative for ZORB.",
            "Zorblat（ZORB）下调业绩展望。股价下跌14%。利空ZORB。",
        ),
        (
            "Zorblat tops estimates with revenue of $6.1 billion",
            "Zorblat (ZORB) beat estimates, with revenue of USD 6.1 billion. Positive for ZORB.",
            "Zorblat（ZORB）业绩超出预期，营收61亿美元。利好ZORB。",
        ),
        (
            "Fed cuts rates by 25 basis points to 3.5%",
            "The Fed cut interest rates by 25 basis points to 3.5%. Such news tends to help",
            "美联储降息25个基点，利率调至3.5%。",
        ),
        (
            "Zorblat weighs job cuts",
            "Zorblat (ZORB) may cut jobs. This is only proposed or reported.",
            "Zorblat（ZORB）据报可能裁员。",
        ),
    ],
)
def test_a_summary_says_who_did_what_with_the_figures(headline, english, chinese):
    top = top_of(headline)
    assert top.headline.startswith(english)
    assert top.summary_zh.startswith(chinese)


@pytest.mark.parametrize(
    "headline",
    ["Why Zorblat is a buy", "Zorblat denies plans for job cuts", "Zorblat CFO resigns"],
)
def test_without_a_sentence_that_fits_the_headline_is_quoted(headline):
    top = top_of(f"UPDATE 1-{headline} - Reuters")
    assert top.headline.startswith(headline)
    assert "ZORB" in top.summary_zh


def test_no_action_is_attributed_to_a_company_that_is_only_tagged():
    headline = "Chipmaker cuts its outlook"
    assert top_of(headline, tickers=["ZORB"]).headline.startswith(headline)


def test_an_outlook_below_estimates_is_not_called_a_cut():
    top = top_of("Zorblat forecasts revenue below estimates")
    assert top.headline.startswith("Zorblat (ZORB) gave a weak outlook.")


@pytest.mark.parametrize(
    "headline",
    ["Fed cuts rates to 4.75%-5%", "Zorblat cuts revenue guidance to $5 billion-$6 billion"],
)
def test_one_end_of_a_range_is_not_quoted_as_the_figure(headline):
    assert not any(map(str.isdigit, top_of(headline).headline))


def test_every_sentence_belongs_to_a_kind_of_event():
    others = {row.other for each in SENTENCES.values() for row in each if row.other}
    assert {*SENTENCES, *others} <= set(KINDS)
