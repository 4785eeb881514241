"""From a size in percent of capital to a number of shares that can be ordered."""

import math
from typing import NamedTuple

from newsjury.events.card import Card
from newsjury.market.exchanges.table import market_of
from newsjury.numbers import settle

BOARD_LOTS = {
    **dict.fromkeys(("BK", "JK", "KL", "SA", "SI", "SS", "SZ", "T"), 100),
    **dict.fromkeys(("TW", "TWO"), 1_000),
}
"""Shares in a lot, by market. Hong Kong's differ from stock to stock, and are not known here."""
MINOR_UNITS = {"GBp": "GBP", "ZAc": "ZAR"}
"""Quotes in hundredths of a currency. Capital is in the currency itself."""


class Order(NamedTuple):
    shares: int
    lot: int
    cost: float
    loss_at_stop: float
    currency: str


def order_for(card: Card, capital: float) -> Order | None:
    """None unless the verdict is `BUY`. Rounded down, so that no cap is passed."""
    if not (card.verdict and card.verdict.action == "BUY" and card.thesis and card.prices):
        return None
    levels, quoted_in = card.thesis.entry_exit_levels, card.prices.currency or ""
    unit = 0.01 if quoted_in in MINOR_UNITS else 1.0
    lot = BOARD_LOTS.get(market_of(card.ticker), 1)
    budget = capital * card.verdict.size_pct / 100
    shares = lot * math.floor(settle(budget / (lot * unit * levels.entry)))
    return Order(
        shares=shares,
        lot=lot,
        cost=shares * unit * levels.entry,
        loss_at_stop=shares * unit * (levels.entry - levels.stop),
        currency=MINOR_UNITS.get(quoted_in, quoted_in),
    )
