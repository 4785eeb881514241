"""Cells that all reference files share."""

import re

from newsjury.formats.tables.table import Names, Row
from newsjury.formats.values.cells import BadValue, shown
from newsjury.market.exchanges.symbols import normalize


def ticker_in(row: Row, column: Names, exchange: str | None = None) -> str:
    """The cell's ticker, with the suffix of `exchange` if that is a known non-US exchange."""
    written = row.need_text(column)
    ticker = (exchange and normalize(f"{exchange}:{written}")) or normalize(written)
    if ticker is None:
        raise BadValue(f"{row.table.column(column)}: {shown(written)} is not a ticker symbol")
    return ticker


def names_in(row: Row, column: Names) -> tuple[str, ...]:
    """Several names are a JSON list, or are separated by `|`, `;` or commas."""
    cell = row.raw(column)
    if isinstance(cell, list):
        names = [name for name in cell if isinstance(name, str)]
    else:
        names = re.split(r"[|;\n]|,(?! ?(?:Inc|Ltd|LLC|L\.P)\b)", row.text(column) or "")
    return tuple(filter(None, (" ".join(name.split()) for name in names)))
