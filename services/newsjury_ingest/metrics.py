"""Ingest's metrics."""

from prometheus_client import Counter, Gauge

from newsjury.runtime.service.metrics import DEAD_LETTERS

NEWS = Counter("newsjury_news_total", "Records read from news, by outcome.", ["outcome"])
BACK_PRESSURE = Gauge("newsjury_back_pressure", "1 while ingest waits for the synthesizer.")

# A series that starts at its first event hides that event from `increase`.
for outcome in ("item", "filtered", "duplicate", "dead_letter"):
    NEWS.labels(outcome)
DEAD_LETTERS.labels("ingest")
