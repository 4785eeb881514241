import pytest

from newsjury.governance.verdict.order_size import order_for
from tests.support.jury import BULLISH, assessment, card_of, jury_item, prices


def buy(ticker, currency):
    """At 100 a share, with a size of 5.53%."""
    scores = {
        agent: each.model_copy(update={"ticker": ticker})
        if agent == "catalyst"
        else assessment(agent, each, ticker)
        for agent, each in BULLISH.items()
    }
    scores["technical"] = assessment("technical", 0.4, ticker, prices=prices(currency=currency))
    return card_of(item=jury_item(ticker), **scores)


@pytest.mark.parametrize(
    ("ticker", "quoted_in", "capital", "shares", "cost", "currency"),
    [
        ("ACME", "USD", 100_000, 55, 5_500, "USD"),
        ("ACME", "USD", 1_000, 0, 0, "USD"),
        ("BANK.JK", "IDR", 1_000_000, 500, 50_000, "IDR"),
        ("BANK.JK", "IDR", 100_000, 0, 0, "IDR"),
        ("SHOP.L", "GBp", 10_000, 553, 553, "GBP"),
    ],
)
def test_shares_are_whole_lots_within_the_size(ticker, quoted_in, capital, shares, cost, currency):
    order = order_for(buy(ticker, quoted_in), capital)
    assert (order.shares, order.cost, order.currency) == (shares, pytest.approx(cost), currency)
    assert order.loss_at_stop == pytest.approx(0.04 * cost)


def test_only_a_buy_becomes_an_order():
    assert order_for(card_of(technical=0.1), 100_000) is None
    assert order_for(card_of(), 100_000) is None
