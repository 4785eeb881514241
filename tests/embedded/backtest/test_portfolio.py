import numpy as np
import pytest

from newsjury.market.prices import price_history
from newsjury_embedded.backtest.journal import Journal
from newsjury_embedded.backtest.portfolio import buy_and_hold, follow
from tests.support.ledger import avoiding, bars, buying, day, view_of

CARD = buying().cards[0]
SIZE, LEVELS = CARD.verdict.size_pct / 100, CARD.thesis.entry_exit_levels


def followed(prices, *signals, cost=0.0):
    journal, history = Journal(), price_history(view_of(bars([100, *prices])), "ACME")
    for signal in signals:
        journal.note(signal)
    return follow(journal, {"ACME": history}, history.dates[1:], cost)


def test_a_buy_is_held_at_its_size_from_the_open_to_its_target():
    result = followed([(100, 104, 100, 104), (105, 150, 105, 150), 60], buying())
    gain = LEVELS.targets[1] / 100 - 1
    assert result.equity == pytest.approx([1 + SIZE * 0.04, 1 + SIZE * gain, 1 + SIZE * gain])
    assert result.endings == {"won": 1}


def test_costs_are_paid_on_the_purchase_and_on_the_sale():
    result = followed([100, 100], buying(), avoiding(2), cost=0.01)
    assert result.equity[-1] == pytest.approx(1 - SIZE + SIZE * 0.99 / 1.01)


def test_an_avoid_sells_at_the_next_open():
    result = followed([100, 101, (102, 150, 102, 150)], buying(), avoiding(3))
    assert (result.equity[-1], result.endings) == (pytest.approx(1 + SIZE * 0.02), {"avoided": 1})


def test_a_repeated_buy_adds_nothing_to_a_position():
    result = followed([100, 100, 105], buying(1), buying(2))
    assert (result.equity[-1], result.endings) == (pytest.approx(1 + SIZE * 0.05), {"open": 1})


def test_a_buy_that_opens_above_its_maximum_entry_is_not_chased():
    result = followed([108, 150], buying())
    assert (result.equity.tolist(), result.endings, result.invested) == ([1, 1], {}, 0)


def test_buy_and_hold_keeps_cash_until_a_stock_is_listed():
    history = price_history(view_of(bars([None, None, (50, 55, 50, 55), 60])), "ACME")
    days = np.array([day(number) for number in range(5)], dtype="datetime64[D]")
    assert buy_and_hold(days, history, cost=0).tolist() == pytest.approx([1, 1, 1.1, 1.2, 1.2])
