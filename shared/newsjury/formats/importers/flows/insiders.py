"""Tables of insiders' trades: a vendor's, one made from Form 4, or the Sectors API's filings."""

import datetime as dt
import re

from newsjury.events.facts.flows import InsiderTrade
from newsjury.formats.files.source import Source
from newsjury.formats.importers.base import Importer, each_row, table_importer
from newsjury.formats.tables.table import Row
from newsjury.formats.values.cells import BadValue, shown
from newsjury.formats.values.zones import EASTERN, named_zone
from newsjury.market.calendars import currency, day_end, next_session

INSIDER = ("insider name", "insider", "reporting name", "reporting owner", "owner name", "name")
DATE = ("transaction date", "trade date", "start date", "date")
FILED = ("filing date", "filed", "date filed", "known at")
CODE = ("transaction code", "code", "trade type", "transaction type", "transaction", "text", "type")
SHARES = ("shares", "securities transacted", "qty", "quantity", "change")
AFTER = ("shares after", "securities owned", "owned", "share")
PRICE = ("price", "transaction price", "price per share")
ROLE = ("title", "role", "position", "type of owner", "relationship")
SECTORS_COLUMNS = ("holder_name", "transaction_type", "timestamp")

CODES = {
    "P": re.compile(r"purchase|buy|bought", re.IGNORECASE),
    "S": re.compile(r"sale|sell|sold", re.IGNORECASE),
    "A": re.compile(r"(stock )?(award|grant)", re.IGNORECASE),
    "G": re.compile(r"(stock )?gift", re.IGNORECASE),
    "M": re.compile(r"(option )?exercise|conversion", re.IGNORECASE),
    "F": re.compile(r"tax", re.IGNORECASE),
    "J": re.compile(r"other", re.IGNORECASE),
}
"""Form 4's codes, by how a description starts."""
OFF_MARKET = re.compile(r"placement|repurchase|esop|award|inherit|transfer|takeover|right", re.I)
"""Tags by which Sectors marks a deal that was not made on the open market."""
US_CALENDAR_TICKER = "SPY"

_LETTER = re.compile(r"([A-Z])(?:\s*[-(:].*)?")


def filing_deadline(traded: dt.date) -> dt.date:
    """Form 4 is due on the second business day."""
    return next_session(US_CALENDAR_TICKER, next_session(US_CALENDAR_TICKER, traded))


def _trade(row: Row, ticker: str, source: Source) -> InsiderTrade:
    date, shares = row.need_date(DATE), abs(row.need_number(SHARES))
    worth = abs(row.number("value") or 0)
    return InsiderTrade(
        subject=ticker,
        source=source.name,
        known_at=_known_at(source, row, ticker, date),
        date=date,
        insider=" ".join(row.need_text(INSIDER).split()),
        role=row.text(ROLE) or "",
        code=_code(row),
        shares=shares,
        price=row.number(PRICE) or (worth / shares if worth and shares else None),
        currency=(row.text("currency") or currency(ticker)).upper() or None,
        shares_after=row.number(AFTER),
        url=row.text(("url", "link")),
    )


def _known_at(source: Source, row: Row, ticker: str, traded: dt.date) -> dt.datetime:
    filed = row.date(FILED)
    if filed is None or filed < traded:
        source.notice("a trade without a filing date counts as known two business days later")
        return day_end(ticker, filing_deadline(traded))
    if row.has_time_of_day(FILED):
        return row.need_time(FILED, source.options.zone or EASTERN)
    return day_end(ticker, filed)


def _code(row: Row) -> str:
    """yfinance leaves the description of an exercise or a tax sale blank."""
    text = next(filter(None, map(row.text, row.table.present(CODE))), "other")
    if letter := _LETTER.fullmatch(text.upper()):
        return letter[1]
    if code := next((code for code, words in CODES.items() if words.match(text)), None):
        return code
    raise BadValue(f"{shown(text)} is not a kind of trade; give Form 4's letter, buy or sell")


def _sectors_trade(row: Row, ticker: str, source: Source) -> InsiderTrade:
    lots = source.records(row.raw("price_transaction") or [])
    days = list(filter(None, (lot.date("date") for lot in lots)))
    return InsiderTrade(
        subject=ticker,
        source=source.name,
        known_at=row.need_time("timestamp", named_zone("WIB"), end_of_day=True),
        date=max(days, default=row.need_date("timestamp")),
        insider=row.need_text("holder_name"),
        role=row.text("holder_type") or "",
        code="J" if OFF_MARKET.search(str(row.raw("tags"))) else _code(row),
        shares=abs(row.need_number("amount_transaction")),
        price=row.number("price") or None,
        currency="IDR",
        shares_after=row.number("holding_after"),
        url=row.text("source"),
    )


def _is_table(source: Source) -> bool:
    """A brokerage statement also has names, dates and shares, so `name` needs a filing date."""
    table = source.table
    named = table.has(INSIDER[:-1]) or table.has(INSIDER, FILED)
    return named and table.has(DATE, CODE, SHARES)


IMPORTERS = (
    table_importer("Sectors insider filings", SECTORS_COLUMNS, _sectors_trade, "JK"),
    Importer("insider trades", _is_table, lambda source: each_row(_trade, source)),
)
