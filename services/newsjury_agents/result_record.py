"""From an agent's result to its record on `results`."""

import structlog

from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.runtime.event_log.port import MAX_VALUE_BYTES, Outgoing, Record
from newsjury_agents import metrics
from newsjury_agents.answer import failure

logger = structlog.get_logger()


def result_record(
    topic: str, record: Record, item: Item, result: AgentResult, seconds: float
) -> Outgoing:
    """Also updates the metrics. `record` is the item's; `seconds` is how long the agent took."""
    agent_id = result.agent_id
    stamps = {"latency_ms": round(seconds * 1000, 3), "item_offset": record.offset}
    try:
        value = result.stamped(**stamps).encode()
        if len(value) > MAX_VALUE_BYTES:
            raise ValueError(f"{len(value):,} bytes, and the limit is {MAX_VALUE_BYTES:,}")
    except (ValueError, TypeError, AttributeError) as error:  # A plug-in may skip validation.
        result = failure(agent_id, item, f"the result cannot be sent: {error}")
        value = result.stamped(**stamps).encode()
    metrics.LATENCY.labels(agent_id).observe(seconds)
    metrics.RESULTS.labels(agent_id, result.status).inc()
    if result.status == "failed":
        logger.error("agent failed", agent=agent_id, item=item.id, error=result.error)
    return Outgoing(topic, item.id.encode(), value, record.partition.number)
