"""Tables of quarters or years: a vendor's, yfinance's in either layout, or one made by hand."""

import datetime as dt
from collections.abc import Iterator
from itertools import chain
from typing import Any

from newsjury.errors import UserError
from newsjury.events.facts.base import Fact
from newsjury.events.facts.company import FiscalYear, Quarter, ReportDate
from newsjury.formats.files.source import Source
from newsjury.formats.importers.company import publication
from newsjury.formats.importers.company.publication import QUARTER_LAG, YEAR_LAG
from newsjury.formats.importers.company.statements import periods
from newsjury.formats.importers.company.statements.columns import CORE, Figures, is_core_name
from newsjury.formats.importers.prices.rows import ticker_of
from newsjury.formats.tables.table import Row, Table
from newsjury.formats.values.cells import BadValue, as_text
from newsjury.formats.values.dates import is_date

TICKER = ("symbol", "ticker")
CURRENCY = ("reported currency", "currency", "currency code")
LINK = ("final link", "link", "url")
PART_BY_FIELD = {"revenue": "income", "equity": "balance", "operating_cash_flow": "cash_flow"}


def is_by_row(source: Source) -> bool:
    table = source.table
    return periods.end_column(table) is not None and Figures(table).has(*CORE)


def is_by_column(source: Source) -> bool:
    table = source.table
    return any(map(is_date, table.columns[1:4])) and any(
        is_core_name(as_text(label) or "") for label in table.cells(table.columns[0])
    )


def read_by_row(source: Source) -> Iterator[Fact]:
    return StatementReader(source, source.table).facts()


def read_by_column(source: Source) -> Iterator[Fact]:
    table = source.table
    table.refuse_sparse()
    labels = table.columns[0]
    rows = list(source.each(table, lambda row: row if row.text(labels) else None))
    periods = [
        {"period end": column} | {row.need_text(labels): row.raw(column) for row in reversed(rows)}
        for column in table.columns[1:]
        if is_date(column)
    ]
    return StatementReader(source, source.records(periods)).facts()


class StatementReader:
    def __init__(
        self,
        source: Source,
        table: Table,
        ticker: str | None = None,
        currency: str | None = None,
        yearly: bool | None = None,
    ) -> None:
        """`ticker`, `currency` and `yearly` are for formats whose tables do not state them."""
        self._source, self._table = source, table
        self._figures = Figures(table, (*source.table.title, *source.table.columns[:1]))
        self._end = periods.end_column(table) or ""
        self._ticker = ticker or (None if table.has(TICKER) else source.ticker())
        self._currency = currency or self._currency_in_headers()
        self._yearly = self._looks_yearly() if yearly is None else yearly
        parts = [part for field, part in PART_BY_FIELD.items() if self._figures.has(field)]
        self._part = parts[0] if len(parts) == 1 else "all"

    def facts(self) -> Iterator[Fact]:
        return chain.from_iterable(self._source.each(self._table, self._facts_of))

    def _facts_of(self, row: Row) -> list[Fact]:
        end = periods.period_end(row, self._end)
        labelled = periods.labelled_as_year(row)
        yearly = self._yearly if labelled is None else labelled
        figures = self._figures.read(row)
        if not figures.keys() & set(CORE):
            # yfinance pads its statements with one period that holds only a few minor lines.
            self._source.notice(f"the period to {end} has none of the main figures; left out")
            return []
        subject = self._ticker or ticker_of(row.need_text(TICKER))
        fields: dict[str, Any] = figures | {
            "known_at": self._known_at(row, end, YEAR_LAG if yearly else QUARTER_LAG),
            "currency": self._currency_of(row),
            "part": self._part,
            "url": row.text(LINK),
        }
        kind = FiscalYear if yearly else Quarter
        about: dict[str, Any] = {"subject": subject, "source": self._source.name}
        facts: list[Fact] = [kind(**about, period_end=end, **fields)]
        if released := periods.release_date(row, end):
            known_at = publication.end_of_day(released)
            facts.append(ReportDate(**about, known_at=known_at, date=released))
        return facts

    def _known_at(self, row: Row, end: dt.date, lag: dt.timedelta) -> dt.datetime:
        known_at, stated = periods.stated_known_at(row, end, lag)
        if not stated:
            self._source.notice(
                f"a period with no filing date after its end counts as known {lag.days} days later"
            )
        return known_at

    def _currency_of(self, row: Row) -> str | None:
        code = (row.text(CURRENCY) or self._currency or "").upper()
        if code and not (len(code) == 3 and code.isascii() and code.isalpha()):
            raise BadValue("currency: give a three-letter code such as USD")
        if not code:
            self._source.notice(
                "no currency is given, so no P/E is worked out from share prices "
                "unless another file gives it; add a currency column"
            )
        return code or None

    def _currency_in_headers(self) -> str | None:
        named = self._figures.currencies
        if len(named) > 1:
            raise UserError(f"its headers name several currencies: {', '.join(named)}")
        return named[0] if named else None

    def _looks_yearly(self) -> bool:
        yearly = periods.spaced_as_years(self._table, self._end)
        if yearly:
            self._source.notice("its periods are a year apart, so they are read as fiscal years")
        return yearly
