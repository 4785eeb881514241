"""The metrics of the runtime. Each service lists its own in its `metrics` module.

No label takes its value from a user's text, so the number of series is bounded.
"""

from prometheus_client import Counter, Gauge

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
"""The buckets of every latency histogram, in seconds."""

READY = Gauge("newsjury_ready", "1 while /readyz answers ok.")
DEAD_LETTERS = Counter("newsjury_dead_letters_total", "Dead letters written.", ["service"])
CONSUMER_LAG = Gauge(
    "newsjury_consumer_lag", "Records past a group's committed offsets.", ["consumer"]
)
DATA_AGE = Gauge(
    "newsjury_data_age_seconds", "Seconds since a kind's newest fact became known.", ["kind"]
)
