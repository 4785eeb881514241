"""When a company's figures became public, and whose they are."""

import datetime as dt

from newsjury.errors import UserError
from newsjury.events.facts.company import cik_subject
from newsjury.formats.cells import BadValue, shown
from newsjury.formats.source import Source
from newsjury.formats.tables import LAST_SECOND, Row
from newsjury.formats.zones import EASTERN
from newsjury.market import symbols

QUARTER_LAG = dt.timedelta(days=60)
YEAR_LAG = dt.timedelta(days=120)
"""How long after its end an undated period is taken to be known."""
TICKER = ("symbol", "ticker")


def end_of_day(date: dt.date, zone: dt.tzinfo = EASTERN) -> dt.datetime:
    """For a filing without a time. New York's midnight is also past in every market to its east."""
    return dt.datetime.combine(date, LAST_SECOND, zone)


def assumed_known(period_end: dt.date, lag: dt.timedelta = QUARTER_LAG) -> dt.datetime:
    return end_of_day(period_end + lag, dt.UTC)


def ticker_of(text: object, suffix: str = "") -> str:
    ticker = symbols.normalize(text) if isinstance(text, str) else None
    if ticker is None:
        raise BadValue(f"{shown(text)} is no ticker symbol" if text else "symbol: missing")
    return f"{ticker}.{suffix}" if suffix and not symbols.exchange_suffix(ticker) else ticker


def row_ticker(row: Row, of_file: str | None) -> str:
    return of_file or ticker_of(row.text(TICKER))


def file_ticker(source: Source, has_column: bool) -> str | None:
    """The ticker of all rows, for a table with no column that names it."""
    return None if has_column else source.ticker()


def cik_of(value: object) -> int:
    digits = str(value).strip()
    if not (digits.isascii() and digits.isdigit() and len(digits) <= 10):
        raise UserError(f"cik: {shown(value)} is not an SEC filer's number")
    return int(digits)


def filer(source: Source, cik: int) -> str:
    """The ticker of the one filer that a file is about, or else a stand-in made of its number."""
    if source.options.ticker:
        return source.ticker()
    try:
        return source.directory.by_cik(cik) or source.ticker()
    except UserError:
        source.notice(
            f"no ticker is known for CIK {cik}; "
            "its rows are used once the SEC's ticker list is loaded, or pass --ticker"
        )
        return cik_subject(cik)
