"""Foreign flow in rupiah, and the foreign share of a company's holders, as Sectors gives them.

The flow in shares of the exchange's daily summary is read together with its bars.
"""

import datetime as dt

from newsjury.events.facts.flows import ForeignFlow, Ownership
from newsjury.formats.files.source import Source
from newsjury.formats.importers.base import at_close, table_importer
from newsjury.formats.tables.table import Row
from newsjury.formats.values.cells import BadValue
from newsjury.market.calendars import day_end

NET_IDR = ("net foreign inflow", "net foreign idr", "foreign net idr", "net foreign value")
OWNERSHIP_LAG = dt.timedelta(days=10)
"""The depository publishes a month's holdings early in the next."""


def _flow(row: Row, ticker: str, source: Source) -> ForeignFlow:
    session = at_close(ticker, row.need_date("date"), source)
    return ForeignFlow(**session, net_idr=row.need_number(NET_IDR))


def _ownership(row: Row, ticker: str, source: Source) -> Ownership:
    date = row.need_date("date")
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


IMPORTERS = (
    table_importer("foreign flow", ("date", NET_IDR), _flow, "JK"),
    table_importer("Sectors shareholders", ("date", "total_l", "total_f"), _ownership, "JK"),
)
