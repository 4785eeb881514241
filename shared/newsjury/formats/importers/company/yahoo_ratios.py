"""yfinance's `Ticker.info`, as one object or as a table of them."""

import datetime as dt

from newsjury.events.facts.company import Ratios
from newsjury.formats.files.source import Source
from newsjury.formats.importers.base import table_importer
from newsjury.formats.tables.table import Row
from newsjury.formats.values.cells import BadValue
from newsjury.market.calendars import day_end, local_date

WHEN = ("known at", "as of", "date", "regularMarketTime")
FIELDS = {
    "pe": ("trailingPE", 1),
    "pb": ("priceToBook", 1),
    "roe_pct": ("returnOnEquity", 100),
    "net_margin_pct": ("profitMargins", 100),
    "debt_to_equity": ("debtToEquity", 0.01),
    "payout_pct": ("payoutRatio", 100),
    "dividend_yield_pct": ("dividendYield", 1),
    "revenue_growth_pct": ("revenueGrowth", 100),
    "earnings_growth_pct": ("earningsGrowth", 100),
}
"""Each field's column, and what to multiply it by: Yahoo mixes fractions and percentages."""
IDENTIFYING_COLUMNS = ("trailingPE", "priceToBook", "profitMargins", "forwardPE")


def _ratios(row: Row, ticker: str, source: Source) -> Ratios:
    figures = {
        field: round(number * factor, 6)
        for field, (column, factor) in FIELDS.items()
        if row.text(column) != "Infinity" and (number := row.number(column)) is not None
    }
    reported_in, quoted_in = row.text("financialCurrency"), row.text("currency")
    if reported_in and quoted_in and reported_in != quoted_in:
        # Yahoo divides the price by a book value in the other currency.
        figures.pop("pb", None)
    if _yield_is_a_fraction(row):
        figures["dividend_yield_pct"] = round(100 * figures["dividend_yield_pct"], 6)
    known_at = _known_at(row, ticker)
    return Ratios(
        subject=ticker,
        source=source.name,
        known_at=known_at,
        date=local_date(ticker, known_at),
        industry=row.text("industry"),
        reporting_currency=reported_in,
        **figures,
    )


def _known_at(row: Row, ticker: str) -> dt.datetime:
    moment = row.moment(WHEN)
    if moment is None:
        raise BadValue("nothing says when these ratios held; add a date or regularMarketTime")
    return row.need_time(WHEN) if isinstance(moment, dt.datetime) else day_end(ticker, moment)


def _yield_is_a_fraction(row: Row) -> bool:
    """Yahoo gave the yield as a fraction until early 2025. Dividend over price shows which."""
    stated, paid = row.number("dividendYield"), row.number("dividendRate")
    price = row.number(("currentPrice", "regularMarketPrice", "previousClose"))
    if not (stated and paid and price) or row.text("currency") == "GBp":
        return False
    return stated < 10 * paid / price


IMPORTER = table_importer("yfinance ratios", (IDENTIFYING_COLUMNS,), _ratios)
