"""NewsAPI's articles."""

from newsjury.formats.news.fields import Fields
from newsjury.formats.news.stories import provider
from newsjury.formats.tables.table import Row


def _amend(row: Row, fields: Fields) -> Fields:
    # The content is cut after 200 characters, and ends in a count of the rest.
    start = (row.text("content") or "").partition("[+")[0]
    return {"body": row.text("description") or start}


FORMAT = provider("NewsAPI articles", ("title", "publishedAt", "urlToImage"), _amend)
