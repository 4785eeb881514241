"""Indonesian news from the Sectors API."""

from urllib.parse import urlsplit

from newsjury.formats.news.fields import Fields
from newsjury.formats.news.stories import provider
from newsjury.formats.tables.table import Row
from newsjury.formats.values.zones import named_zone
from newsjury.market.exchanges.symbols import exchange_suffix


def _amend(row: Row, fields: Fields) -> Fields:
    address = row.text("source") or ""
    host = urlsplit(address).hostname
    return {
        "url": address if host else None,
        "source": host or address,
        "tickers": [t if exchange_suffix(t) else f"{t}.JK" for t in fields["tickers"]],
    }


FORMAT = provider(
    "Sectors news", ("title", "timestamp", "sub_sector", "symbols"), _amend, named_zone("WIB")
)
