"""What following the verdicts would have made: long only, without leverage or interest."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsjury.market.prices import Column, PriceHistory
from newsjury.trading.fills import trade
from newsjury.trading.returns import first_bar
from newsjury_embedded.backtest.journal import Journal

Days = NDArray[np.datetime64]


class Holding(NamedTuple):
    """A trade that a `BUY` asks for. `first` and `last` count the days of the curve."""

    ticker: str
    share: float
    first: int
    last: int
    bought: float
    sold: float
    ending: str


class Following(NamedTuple):
    equity: Column
    """At each day's close, from a capital of 1."""
    invested: float
    """The mean fraction of capital that was in stocks."""
    endings: Counter[str]
    """The trades, by how they ended."""


def closes_on(days: Days, prices: PriceHistory) -> Column:
    """The last known close of each day; NaN before the first."""
    return np.append(np.nan, prices.close)[prices.dates.searchsorted(days, side="right")]


def buy_and_hold(days: Days, prices: PriceHistory, cost: float) -> Column:
    """The daily value of a capital of 1 that is invested at the first open of these days."""
    first = int(prices.dates.searchsorted(days[0]))
    if first == len(prices):
        return np.ones(len(days))
    value = closes_on(days, prices) / (prices.open[first] * (1 + cost))
    return np.where(days >= prices.dates[first], value, 1.0)


def follow(
    journal: Journal, histories: Mapping[str, PriceHistory], days: Days, cost: float
) -> Following:
    """Each `BUY` is taken at its size, if cash allows and the ticker is not held already."""
    wanted: dict[int, list[Holding]] = defaultdict(list)
    for holding in _holdings(journal, histories, days):
        wanted[holding.first].append(holding)
    closes = {ticker: closes_on(days, prices) for ticker, prices in histories.items()}
    positions: dict[str, tuple[Holding, float]] = {}
    cash, equity, invested = 1.0, [1.0], []
    endings: Counter[str] = Counter()
    for day in range(len(days)):
        for holding in wanted[day]:
            spent = min(holding.share * equity[-1], cash)
            if spent > 0 and holding.ticker not in positions:
                cash -= spent
                positions[holding.ticker] = holding, spent / (holding.bought * (1 + cost))
                endings[holding.ending] += 1
        for holding, shares in [each for each in positions.values() if each[0].last == day]:
            cash += shares * holding.sold * (1 - cost)
            del positions[holding.ticker]
        stocks = sum(shares * closes[ticker][day] for ticker, (_, shares) in positions.items())
        equity.append(cash + stocks)
        invested.append(stocks / equity[-1])
    return Following(np.array(equity[1:]), float(np.mean(invested)), endings)


def _holdings(
    journal: Journal, histories: Mapping[str, PriceHistory], days: Days
) -> Iterator[Holding]:
    avoided: dict[str, list[dt.date]] = defaultdict(list)
    for opinion in journal.opinions:
        if (opinion.group, opinion.label) == ("action", "AVOID"):
            avoided[opinion.card_row.ticker].append(opinion.card_row.session)
    for (session, ticker), order in journal.orders.items():
        prices = histories[ticker]
        filled = trade(prices, session, order.plan, order.time_stop)
        if not filled or filled.ending == "skipped":
            continue
        last, sold, ending = filled.last, filled.sold, str(filled.ending or "open")
        avoided_on = next((day for day in avoided[ticker] if day > session), None)
        if avoided_on and (at := first_bar(prices, avoided_on)) is not None and at <= last:
            last, sold, ending = at, float(prices.open[at]), "avoided"
        start, end = days.searchsorted(prices.dates[[filled.first, last]]).tolist()
        if ending == "open" or end == len(days):
            end, ending = len(days), "open"
        share = (order.card_row.size_pct or 0) / 100
        yield Holding(ticker, share, start, end, filled.bought, sold, ending)
