"""Which watched tickers a provider covers, and how it spells them."""

from collections.abc import Iterable

from newsjury.market.exchanges.symbols import exchange_suffix
from newsjury.market.exchanges.table import market_of

NO_US_TICKER = "no US ticker is watched; `newsjury watch add TICKER` starts it"


def shares_in(watched: Iterable[str], *markets: str) -> list[str]:
    """Those with one of these suffixes, which is empty for the US. An index is no share."""
    return [t for t in watched if market_of(t) in markets and not t.startswith("^")]


def yahoo_symbol(ticker: str) -> str:
    """Yahoo keeps the dot for the exchange: `BRK-B`, `BT-A.L`."""
    suffix = f".{ending}" if (ending := exchange_suffix(ticker)) else ""
    return ticker.removesuffix(suffix).replace(".", "-") + suffix
