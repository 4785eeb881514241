"""How a `BUY` plan plays out on daily bars."""

import datetime as dt
from typing import Literal, NamedTuple

import numpy as np

from newsjury.market.prices import PriceHistory
from newsjury.trading.plans import Plan
from newsjury.trading.returns import first_bar

Ending = Literal["won", "stopped", "expired", "skipped"]

ROUNDING = 1e-9
"""The relative tolerance within which a price touches a level, as after a split adjustment."""


class Trade(NamedTuple):
    """`first` and `last` count bars of the price history, and the prices are on its basis."""

    ending: Ending | None
    """None while the trade is open; `last` and `sold` are then the latest bar and close."""
    first: int
    last: int
    bought: float
    sold: float


def trade(prices: PriceHistory, session: dt.date, plan: Plan, expiry: dt.date) -> Trade | None:
    """Buys at the open of `session`. None until that bar is known."""
    first = first_bar(prices, session)
    priced = int(prices.dates.searchsorted(np.datetime64(plan.priced_on), side="right")) - 1
    if first is None or priced < 0:
        return None
    # The ratio of the plan's close to the adjusted one scales its levels across any split.
    scale = float(prices.close[priced]) / plan.close
    stop, target, bought = plan.stop * scale, plan.target * scale, float(prices.open[first])
    if bought > plan.max_entry * scale * (1 + ROUNDING):
        return Trade("skipped", first, first, bought, bought)
    expires = max(first, int(prices.dates.searchsorted(np.datetime64(expiry))))
    stopped = prices.low[first : expires + 1] <= stop * (1 + ROUNDING)
    reached = prices.high[first : expires + 1] >= target * (1 - ROUNDING)
    if not (ended := stopped | reached).any():
        last = min(expires, len(prices) - 1)
        ending: Ending | None = "expired" if last == expires else None
        return Trade(ending, first, last, bought, float(prices.close[last]))
    days = int(ended.argmax())
    opened = float(prices.open[first + days])
    # A bar that spans both levels does not show which came first, so it counts as the worse.
    if stopped[days] and opened < target:
        return Trade("stopped", first, first + days, bought, min(opened, stop))
    return Trade("won", first, first + days, bought, max(opened, target))
