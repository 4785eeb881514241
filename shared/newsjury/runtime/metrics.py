"""Every metric that the services export. No label takes a value from a user's text."""

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)

NEWS = Counter("newsjury_news_total", "Records read from news, by outcome.", ["outcome"])
DEAD_LETTERS = Counter("newsjury_dead_letters_total", "Dead letters written.", ["service"])
BACK_PRESSURE = Gauge("newsjury_back_pressure", "1 while ingest waits for the synthesizer.")
SNAPSHOT_POSITION = Gauge("newsjury_snapshot_position", "How far snapshots has been read.")

AGENT_RESULTS = Counter(
    "newsjury_agent_results_total", "Results that agents sent.", ["agent", "status"]
)
AGENT_SECONDS = Histogram(
    "newsjury_agent_seconds", "Time that an agent spent on an item.", ["agent"], buckets=_SECONDS
)

SIGNALS = Counter("newsjury_signals_total", "Signals published.", ["urgency"])
SIGNAL_SECONDS = Histogram(
    "newsjury_signal_seconds", "From an item's record to its signal.", buckets=_SECONDS
)
OPEN_JOINS = Gauge("newsjury_open_joins", "Items that wait for results.")
TIMEOUTS = Counter("newsjury_agent_timeouts_total", "Signals decided without an agent.", ["agent"])
UNUSED_RESULTS = Counter(
    "newsjury_unused_results_total", "Results that no signal used.", ["reason"]
)
REFETCHES = Counter("newsjury_refetches_total", "Stretches of the log that Faust did not deliver.")

CACHE_UP = Gauge("newsjury_cache_up", "1 while the cache writer can reach Redis.")
CACHE_LAG = Gauge("newsjury_cache_lag", "Signals that are not yet in the cache.")
