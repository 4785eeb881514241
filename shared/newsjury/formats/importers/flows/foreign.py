"""Foreign flow in rupiah, and the foreign share of a company's holders, as Sectors gives them.

The flow in shares of the exchange's daily summary is read together with its bars.
"""

import datetime as dt
from collections.abc import Iterator

from newsjury.events.facts.flows import ForeignFlow, Ownership
from newsjury.formats.files.source import Source
from newsjury.formats.importers.base import Importer
from newsjury.formats.importers.prices.rows import tickers_in
from newsjury.formats.tables.table import Row
from newsjury.formats.values.cells import BadValue
from newsjury.market.calendars import day_end, session_close

NET_IDR = ("net foreign inflow", "net foreign idr", "foreign net idr", "net foreign value")
OWNERSHIP_LAG = dt.timedelta(days=10)
"""The depository publishes a month's holdings early in the next."""


def _read_flow(source: Source) -> Iterator[ForeignFlow]:
    ticker_in = tickers_in(source, "JK")

    def flow(row: Row) -> ForeignFlow:
        ticker, date = ticker_in(row), row.need_date("date")
        return ForeignFlow(
            subject=ticker,
            source=source.name,
            known_at=session_close(ticker, date),
            date=date,
            net_idr=row.need_number(NET_IDR),
        )

    return source.each(source.table, flow)


def _read_ownership(source: Source) -> Iterator[Ownership]:
    ticker_in = tickers_in(source, "JK")

    def ownership(row: Row) -> Ownership:
        ticker, date = ticker_in(row), row.need_date("date")
        local, foreign = row.need_number("total_l"), row.need_number("total_f")
        if local + foreign <= 0:
            raise BadValue("total_l and total_f hold no shares")
        holders = row.number("numbers_of_shareholders")
        return Ownership(
            subject=ticker,
            source=source.name,
            known_at=day_end(ticker, date + OWNERSHIP_LAG),
            date=date,
            foreign_pct=round(100 * foreign / (local + foreign), 4),
            shareholders=None if holders is None else round(holders),
        )

    return source.each(source.table, ownership)


IMPORTERS = (
    Importer("foreign flow", lambda source: source.table.has("date", NET_IDR), _read_flow),
    Importer(
        "Sectors shareholders",
        lambda source: source.table.has("date", "total_l", "total_f"),
        _read_ownership,
    ),
)
