"""What differs between stock markets, by the suffix of their tickers."""

from typing import NamedTuple

from newsjury.market.exchanges.symbols import exchange_suffix


class Exchange(NamedTuple):
    calendar: str = ""
    """Its name in exchange-calendars."""
    currency: str = ""
    """The currency of its quotes. London's are in pence."""
    per_dollar: float | None = None
    """Rough units of that currency to a US dollar, only to grade turnover. Not an exchange rate."""
    benchmarks: tuple[str, ...] = ()
    """Tickers that stand for the whole market, best first."""
    auction_minutes: int = 0
    """How long after the calendar's close the closing price is set."""


EXCHANGES = {
    "": Exchange("XNYS", "USD", 1, ("SPY", "^GSPC", "^SPX", "VOO", "IVV", "VTI", "QQQ")),
    "JK": Exchange("XIDX", "IDR", 15_000, ("IHSG.JK", "^JKSE", "LQ45.JK", "IDX30.JK"), 10),
    "AS": Exchange("XAMS", "EUR", 1, ("^AEX",), 5),
    "AX": Exchange("XASX", "AUD", 1.5, ("^AXJO", "STW.AX"), 12),
    "BK": Exchange("XBKK", "THB", 35),
    "BO": Exchange("XBOM", "INR", 80, ("^BSESN",)),
    "BR": Exchange("XBRU", "EUR", 1, ("^BFX",), 5),
    "CO": Exchange("XCSE", "DKK", 7),
    "DE": Exchange("XETR", "EUR", 1, ("^GDAXI",), 5),
    "F": Exchange("XFRA", "EUR", 1),
    "HE": Exchange("XHEL", "EUR", 1),
    "HK": Exchange("XHKG", "HKD", 8, ("^HSI", "2800.HK"), 10),
    "JO": Exchange("XJSE", "ZAc", 1_800),
    "KL": Exchange("XKLS", "MYR", 4.5, ("^KLSE",)),
    "KQ": Exchange("XKRX", "KRW", 1_300, ("^KQ11",)),
    "KS": Exchange("XKRX", "KRW", 1_300, ("^KS11",)),
    "L": Exchange("XLON", "GBp", 80, ("^FTSE", "ISF.L"), 5),
    "LS": Exchange("XLIS", "EUR", 1, (), 5),
    "MC": Exchange("XMAD", "EUR", 1, ("^IBEX",), 5),
    "MI": Exchange("XMIL", "EUR", 1, (), 5),
    "MX": Exchange("XMEX", "MXN", 18, ("^MXX",)),
    "NS": Exchange("XBOM", "INR", 80, ("^NSEI",)),
    "NZ": Exchange("XNZE", "NZD", 1.6),
    "OL": Exchange("XOSL", "NOK", 10),
    "PA": Exchange("XPAR", "EUR", 1, ("^FCHI",), 5),
    "SA": Exchange("BVMF", "BRL", 5, ("^BVSP",)),
    "SI": Exchange("XSES", "SGD", 1.3, ("^STI", "STI.SI"), 6),
    "SS": Exchange("XSHG", "CNY", 7, ("000001.SS",)),
    "ST": Exchange("XSTO", "SEK", 10),
    "SW": Exchange("XSWX", "CHF", 1, ("^SSMI",)),
    "SZ": Exchange("XSHG", "CNY", 7, ("399001.SZ",)),
    "T": Exchange("XTKS", "JPY", 150, ("^N225", "1306.T")),
    "TO": Exchange("XTSE", "CAD", 1.3, ("^GSPTSE", "XIU.TO")),
    "TW": Exchange("XTAI", "TWD", 30, ("^TWII", "0050.TW")),
    "TWO": Exchange("XTAI", "TWD", 30),
    "V": Exchange("XTSE", "CAD", 1.3),
    "VI": Exchange("XWBO", "EUR", 1),
}
BENCHMARKS = {name: suffix for suffix, each in EXCHANGES.items() for name in each.benchmarks}


def market_of(ticker: str) -> str:
    """The suffix of the ticker's market. An index such as ^JKSE has none of its own."""
    return BENCHMARKS.get(ticker) or exchange_suffix(ticker)


def is_index(ticker: str) -> bool:
    """An index, or a fund that stands for a market."""
    return ticker in BENCHMARKS or ticker.startswith("^")


def exchange_of(ticker: str) -> Exchange:
    """Blank for a market that is not in the table."""
    return EXCHANGES.get(market_of(ticker), Exchange())
