"""The feeds' metrics. `source` is always a name from the table of sources."""

from prometheus_client import Counter, Gauge

ACTIVE = Gauge("newsjury_feeds_active", "1 on the replica that polls, 0 on a standby.")
UP = Gauge("newsjury_feed_up", "0 while any poll of a source is failing, else 1.", ["source"])
SINCE_SUCCESS = Gauge(
    "newsjury_feed_seconds_since_success", "Since a source last answered well.", ["source"]
)
SINCE_ITEM = Gauge(
    "newsjury_feed_seconds_since_item", "Since a source last brought anything new.", ["source"]
)
CREDITS = Gauge("newsjury_feed_credits_spent", "Of a source's cap for the UTC day.", ["source"])

ERRORS = Counter("newsjury_feed_errors_total", "Polls that failed.", ["source", "kind"])
NEWS = Counter("newsjury_feed_news_total", "Stories and reviews published.", ["source"])
FACTS = Counter("newsjury_feed_facts_total", "Facts published.", ["source"])
SKIPPED = Counter("newsjury_feed_skipped_rows_total", "Rows that could not be read.", ["source"])
