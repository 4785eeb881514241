"""Any table or JSON with a headline under one of its usual names."""

from newsjury.formats.files.source import Source
from newsjury.formats.news.fields import HEADLINE, PUBLISHED, TEXT_AS_HEADLINE, TICKERS
from newsjury.formats.news.stories import NewsFormat, stories


def _recognises(source: Source) -> bool:
    table = source.table
    return (
        table.has(HEADLINE)
        or table.has(TEXT_AS_HEADLINE, PUBLISHED)
        or (table.has("kind", TICKERS) and "review" in table.cells("kind"))
    )


FORMAT = NewsFormat("news table", _recognises, lambda source: stories(source, source.table))
