"""Which ticker and which session a row is about."""

import datetime as dt
from collections.abc import Callable
from functools import cache

from newsjury.errors import UserError
from newsjury.formats.files.names import symbol_on
from newsjury.formats.files.source import Source
from newsjury.formats.tables.table import Names, Row
from newsjury.formats.values.cells import BadValue, shown
from newsjury.market.calendars import local_date
from newsjury.market.exchanges import symbols

TICKER = ("ticker", "symbol", "stock code", "issue symbol", "kode saham")


def ticker_of(text: object, suffix: str = "") -> str:
    """The ticker in a cell. A format of one exchange passes that exchange's suffix."""
    ticker = symbol_on(text, suffix) if isinstance(text, str) else None
    if ticker is None:
        raise BadValue(f"{shown(text)} is not a ticker symbol")
    return ticker


def file_ticker(text: object, suffix: str = "") -> str:
    """As `ticker_of`, where a bad symbol makes the whole file unusable."""
    try:
        return ticker_of(text, suffix)
    except BadValue as error:
        raise UserError(str(error)) from None


def tickers_in(source: Source, suffix: str = "") -> Callable[[Row], str]:
    """Reads a row's ticker: from its own cell, else from the reply or the file as a whole."""
    # Polygon's tables of a whole market have `T` for the ticker beside `t` for the time.
    column = "T" if {"T", "t"} <= set(source.table.columns) else TICKER
    if source.table.has(column):
        normalized = cache(lambda text: ticker_of(text, suffix))
        return lambda row: normalized(row.need_text(column))
    named = symbols.normalize(str(source.fields.get("ticker") or source.fields.get("symbol") or ""))
    return always(ticker_of(named, suffix) if named else source.ticker(suffix))


def always(ticker: str) -> Callable[[Row], str]:
    return lambda _: ticker


def session_of(row: Row, names: Names, ticker: str) -> dt.date:
    """Vendors stamp a day with its midnight, in UTC or at the exchange, or with its close."""
    moment = row.moment(names)
    if isinstance(moment, dt.datetime) and moment.utcoffset() == dt.timedelta(0):
        return moment.date() if moment.time() == dt.time() else local_date(ticker, moment)
    return row.need_date(names)
