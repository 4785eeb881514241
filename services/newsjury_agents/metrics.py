"""The agents' metrics."""

from prometheus_client import Counter, Gauge, Histogram

from newsjury.runtime.service.metrics import SECONDS

RESULTS = Counter("newsjury_agent_results_total", "Results that agents sent.", ["agent", "status"])
LATENCY = Histogram(
    "newsjury_agent_seconds", "Time that an agent spent on an item.", ["agent"], buckets=SECONDS
)

LLM_READINGS = Counter(
    "newsjury_llm_readings_total",
    "Results that called for a language model: ok, or why the local reading stood.",
    ["agent", "outcome"],
)
LLM_CALLS = Counter(
    "newsjury_llm_calls_total", "Questions put to a language model.", ["agent", "model", "outcome"]
)
LLM_TOKENS = Counter(
    "newsjury_llm_tokens_total", "Tokens of answered calls.", ["agent", "model", "direction"]
)
LLM_SECONDS = Histogram(
    "newsjury_llm_seconds", "Time that a call took.", ["model"], buckets=SECONDS
)
LLM_BUDGET_LEFT = Gauge(
    "newsjury_llm_budget_left_tokens", "What all agents together may still spend today.", ["model"]
)
SEARCHES = Counter("newsjury_cross_checks_total", "Web searches for major stories.", ["outcome"])


def start_at_zero(agent_id: str) -> None:
    """A series that starts at its first event hides that event from `increase`."""
    for status in ("ok", "abstained", "failed"):
        RESULTS.labels(agent_id, status)
