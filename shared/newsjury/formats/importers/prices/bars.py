"""Tables of daily bars, as vendors and their sites export them."""

from collections.abc import Iterable, Iterator

from newsjury.errors import UserError
from newsjury.events.facts.base import Fact
from newsjury.events.facts.prices import Bar, Dividend, Split
from newsjury.formats.files.source import Source
from newsjury.formats.importers.base import Importer, session_of, tickers_in
from newsjury.formats.importers.prices.checks import as_series, plausible
from newsjury.formats.importers.prices.layouts import bars_by_ticker, has_other_layout
from newsjury.formats.tables.table import Names, Row, Table
from newsjury.formats.values.cells import key
from newsjury.market.calendars import session_close, session_open

DATE = ("date", "trade date", "timestamp", "datetime", "time", "day", "tanggal", "t")
OPEN = ("open", "open price", "opening price", "pembukaan", "o")
HIGH = ("high", "high price", "tertinggi", "h")
LOW = ("low", "low price", "terendah", "l")
PLAIN_CLOSE = ("close", "close/last", "close price", "closing price", "penutupan", "c")
ADJUSTED_CLOSE = ("adj close", "adjusted close")
AMBIGUOUS_CLOSE = ("price", "last", "last price", "terakhir")
"""These name a close only beside a high and a low."""
CLOSE = (*PLAIN_CLOSE, *AMBIGUOUS_CLOSE, *ADJUSTED_CLOSE)
VOLUME = ("volume", "vol", "total volume", "shares traded", "v")

# Alpha Vantage and Tiingo, whose prices and dividends are as of their day; then Yahoo's names.
RAW_SPLIT, RAW_DIVIDEND = ("split coefficient", "split factor"), ("dividend amount", "div cash")
SPLIT, DIVIDEND = (*RAW_SPLIT, "stock splits"), (*RAW_DIVIDEND, "dividends")

MAX_COLUMNS_WITHOUT_RANGE = 6
"""A wider table with a close but no range is about something else, such as financials."""


def recognises(source: Source) -> bool:
    table = source.table
    if has_other_layout(source) or table.has(DATE, HIGH, LOW, CLOSE):
        return True
    return (
        table.has(DATE, (*PLAIN_CLOSE, *ADJUSTED_CLOSE))
        and len(table.columns) <= MAX_COLUMNS_WITHOUT_RANGE
    )


def read(source: Source) -> Iterator[Fact]:
    if has_other_layout(source):
        for part in bars_by_ticker(source):
            yield from _facts(source, part.table, part.rows, part.date_column, part.ticker)
    else:
        _refuse_merged(source.table)
        yield from _facts(source, source.table, source.table, DATE)


def _facts(
    source: Source, table: Table, rows: Iterable[Row], date: Names, ticker: str | None = None
) -> Iterator[Fact]:
    ticker_in = (lambda _: ticker) if ticker else tickers_in(source)
    close = tuple(name for name in CLOSE if name != date)
    as_traded = table.has(PLAIN_CLOSE, ADJUSTED_CLOSE, RAW_SPLIT)
    actions: list[Fact] = []

    def placed_bar(row: Row) -> tuple[str, Bar]:
        bar = bar_in(row, source, ticker_in(row), date, close, as_traded=as_traded)
        actions.extend(_actions(row, bar))
        return row.where, plausible(bar)

    yield from as_series(source.each(rows, placed_bar), source)
    yield from actions


def bar_in(
    row: Row,
    source: Source,
    ticker: str,
    date: Names,
    close: Names,
    *,
    as_traded: bool,
    first_trade: Names = (),
) -> Bar:
    session = session_of(row, date, ticker)
    return Bar(
        subject=ticker,
        source=source.name,
        known_at=session_close(ticker, session),
        date=session,
        # Exchanges write 0 for a price that was never set.
        open=row.number(OPEN) or row.number(first_trade) or None,
        high=row.number(HIGH) or None,
        low=row.number(LOW) or None,
        close=row.need_number(close),
        volume=row.number(VOLUME),
        as_traded=as_traded,
    )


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


IMPORTER = Importer("daily bars", recognises, read)
