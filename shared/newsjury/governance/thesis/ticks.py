"""Prices at which an order can be placed."""

import math

from newsjury.governance.wording import decimals
from newsjury.market.exchanges.limits import PRICE_RULES
from newsjury.market.exchanges.table import exchange_of, market_of

WHOLE_UNIT_CURRENCIES = ("JPY", "KRW")


class Ticks:
    """The exchange's price steps where they are known, else cents; finer for a penny stock."""

    def __init__(self, ticker: str, close: float) -> None:
        rules = PRICE_RULES.get(market_of(ticker))
        whole = exchange_of(ticker).currency in WHOLE_UNIT_CURRENCIES
        self._bands = (
            rules.ticks if rules else ((math.inf, 1 if whole else 0.1 ** decimals(close)),)
        )

    def nearest(self, price: float) -> float:
        step = self._step(price)
        return _without_float_noise(round(price / step) * step)

    def above(self, lower: float, price: float) -> float:
        """The tick nearest to `price`, but at least one above `lower`."""
        return self.nearest(max(price, lower + self._step(lower * (1 + 1e-9))))

    def below(self, upper: float, price: float) -> float:
        """The tick nearest to `price`, but at least one below `upper`."""
        return self.nearest(min(price, upper - self._step(upper)))

    def _step(self, price: float) -> float:
        for bound, step in self._bands:
            if price <= bound:
                return step
        raise ValueError(f"no price step for {price}")


def _without_float_noise(price: float) -> float:
    return round(price, 12) if price < 1 else round(price, 6)
