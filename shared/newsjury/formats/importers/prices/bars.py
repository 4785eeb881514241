"""Tables of daily bars, as vendors and their sites export them."""

from collections.abc import Callable, Iterator

from newsjury.errors import UserError
from newsjury.events.facts.base import Fact
from newsjury.events.facts.prices import Bar, Dividend, Split
from newsjury.formats.cells import as_text, key
from newsjury.formats.importers.base import Importer
from newsjury.formats.importers.prices.checks import as_series, plausible
from newsjury.formats.importers.prices.rows import session_of, ticker_of, tickers_in
from newsjury.formats.source import Source
from newsjury.formats.tables import Names, Row, Table
from newsjury.market.calendars import session_close, session_open

DATE = ("date", "trade date", "timestamp", "datetime", "time", "day", "tanggal", "t")
OPEN = ("open", "open price", "opening price", "pembukaan", "o")
HIGH = ("high", "high price", "tertinggi", "h")
LOW = ("low", "low price", "terendah", "l")
PLAIN_CLOSE = ("close", "close/last", "close price", "closing price", "penutupan", "c")
ADJUSTED_CLOSE = ("adj close", "adjusted close")
VAGUE_CLOSE = ("price", "last", "last price", "terakhir")
"""These name a close only beside a high and a low."""
CLOSE = (*PLAIN_CLOSE, *VAGUE_CLOSE, *ADJUSTED_CLOSE)
VOLUME = ("volume", "vol", "total volume", "shares traded", "v")

# Alpha Vantage and Tiingo, whose prices and dividends are as of their day; then Yahoo's names.
RAW_SPLIT, RAW_DIVIDEND = ("split coefficient", "split factor"), ("dividend amount", "div cash")
SPLIT, DIVIDEND = (*RAW_SPLIT, "stock splits"), (*RAW_DIVIDEND, "dividends")

FEW_COLUMNS = 6
"""A wider table with a close but no range is about something else, such as financials."""
STACKED_LABELS = ("ticker", "date", "datetime")
"""yfinance writes three header rows. These start the second and third."""


def recognises(source: Source) -> bool:
    table = source.table
    if _is_stacked(table) or table.has(DATE, HIGH, LOW, CLOSE):
        return True
    return table.has(DATE, (*PLAIN_CLOSE, *ADJUSTED_CLOSE)) and len(table.columns) <= FEW_COLUMNS


def read(source: Source) -> Iterator[Fact]:
    table = source.table
    _refuse_merged(table)
    rows = list(table)
    date: Names = DATE
    if _is_stacked(table):
        date, ticker = table.columns[0], _stacked_ticker(table)
        rows = [row for row in rows if key(row.text(date) or "") not in STACKED_LABELS]
    else:
        ticker = tickers_in(source)
    # In yfinance's stacked header, the column called Price holds the dates.
    close = CLOSE if date == DATE else (*PLAIN_CLOSE, *ADJUSTED_CLOSE)
    as_traded = table.has(PLAIN_CLOSE, ADJUSTED_CLOSE, RAW_SPLIT)
    actions: list[Fact] = []

    def placed_bar(row: Row) -> tuple[str, Bar]:
        subject = ticker(row)
        session = session_of(row, date, subject)
        bar = Bar(
            subject=subject,
            source=source.name,
            known_at=session_close(subject, session),
            date=session,
            # Exchanges write 0 for a price that was never set.
            open=row.number(OPEN) or None,
            high=row.number(HIGH) or None,
            low=row.number(LOW) or None,
            close=row.need_number(close),
            volume=row.number(VOLUME),
            as_traded=as_traded,
        )
        actions.extend(_actions(row, bar))
        return row.where, plausible(bar)

    yield from as_series(source.each(rows, placed_bar), source)
    yield from actions


def _actions(row: Row, bar: Bar) -> Iterator[Fact]:
    """A bar does not say when its split or dividend was announced: each is known from the open."""
    ratio, amount = row.number(SPLIT), row.number(DIVIDEND)
    if not amount and ratio in (None, 0, 1):
        return
    common = bar.model_dump(include={"subject", "source", "date"})
    known_at = session_open(bar.subject, bar.date)
    if ratio and ratio != 1:
        yield Split(**common, known_at=known_at, ratio=ratio)
    if amount:
        yield Dividend(**common, known_at=known_at, amount=amount, as_paid=bar.as_traded)


def _refuse_merged(table: Table) -> None:
    names = [key(name) for name in table.columns]
    closes = [name for name in map(key, PLAIN_CLOSE) if names.count(name) > 1]
    if closes:
        raise UserError(
            f"it has {names.count(closes[0])} columns called {table.column(closes[0])!r}, as when "
            "several tickers are merged side by side; save one file per ticker"
        )


def _is_stacked(table: Table) -> bool:
    if not table.columns or key(table.columns[0]) != "price":
        return False
    closes = table.has((*PLAIN_CLOSE, *ADJUSTED_CLOSE))
    return closes and [as_text(cell) for cell in table.cells("price")[:1]] == ["Ticker"]


def _stacked_ticker(table: Table) -> Callable[[Row], str]:
    try:
        ticker = ticker_of(as_text(table.cells(table.columns[1])[0]))
    except ValueError as error:
        raise UserError(f"its row of tickers: {error}") from None
    return lambda _: ticker


IMPORTER = Importer("daily bars", recognises, read)
