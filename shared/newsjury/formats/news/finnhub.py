"""Finnhub's company and market news."""

from newsjury.formats.news.fields import Fields
from newsjury.formats.news.stories import provider
from newsjury.formats.tables.table import Row


def _amend(row: Row, fields: Fields) -> Fields:
    # Many stories have the id 0, which would make them copies of each other.
    return {"id": None} if fields["id"] == "0" else {}


FORMAT = provider("Finnhub news", ("headline", "datetime", "related"), _amend)
