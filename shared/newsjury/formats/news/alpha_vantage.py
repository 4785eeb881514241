"""Alpha Vantage's NEWS_SENTIMENT. Its own scores are not used."""

from datetime import UTC

from newsjury.formats.news.fields import Fields, tickers_in
from newsjury.formats.news.stories import provider
from newsjury.formats.tables.table import Row


def _amend(row: Row, fields: Fields) -> Fields:
    return {"tickers": tickers_in(row.raw("ticker_sentiment")) or fields["tickers"]}


# The vendor does not state its zone. UTC is that of its queries; --timezone overrides it.
FORMAT = provider(
    "Alpha Vantage news", ("title", "time_published", "overall_sentiment_score"), _amend, UTC
)
