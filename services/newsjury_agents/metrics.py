"""The agents' metrics."""

from prometheus_client import Counter, Histogram

from newsjury.runtime.metrics import SECONDS

RESULTS = Counter("newsjury_agent_results_total", "Results that agents sent.", ["agent", "status"])
LATENCY = Histogram(
    "newsjury_agent_seconds", "Time that an agent spent on an item.", ["agent"], buckets=SECONDS
)


def start_at_zero(agent_id: str) -> None:
    """A series that starts at its first event hides that event from `increase`."""
    for status in ("ok", "abstained", "failed"):
        RESULTS.labels(agent_id, status)
