"""The agents' metrics."""

from prometheus_client import Counter, Gauge, Histogram

from newsjury.runtime.service.metrics import SECONDS

RESULTS = Counter("newsjury_agent_results_total", "Results that agents sent.", ["agent", "status"])
LATENCY = Histogram(
    "newsjury_agent_seconds", "Time that an agent spent on an item.", ["agent"], buckets=SECONDS
)

LLM_READINGS = Counter(
    "newsjury_llm_readings_total",
    "Results that needed a language model: ok, or why the local reading was kept.",
    ["agent", "outcome"],
)
LLM_CALLS = Counter(
    "newsjury_llm_calls_total", "Questions put to a language model.", ["agent", "model", "outcome"]
)
LLM_TOKENS = Counter(
    "newsjury_llm_tokens_total", "Tokens of answered calls.", ["agent", "model", "direction"]
)
LLM_SECONDS = Histogram(
    "newsjury_llm_seconds", "Time that a model call took.", ["model"], buckets=SECONDS
)
LLM_BUDGET_LEFT = Gauge(
    "newsjury_llm_budget_left_tokens", "Tokens that all agents may still spend today.", ["model"]
)
SEARCHES = Counter("newsjury_cross_checks_total", "Web searches for major stories.", ["outcome"])


def start_at_zero(agent_id: str) -> None:
    """Prometheus's `increase` misses the first event of a series that did not start at zero."""
    for status in ("ok", "abstained", "failed"):
        RESULTS.labels(agent_id, status)
