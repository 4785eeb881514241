"""An agent that uses nothing of newsjury: only a Kafka client and JSON. Port it to any language.

It counts a story against a company if the headline has a word of warning. Configure it with:

    [extra_agents.warnings]
    external = true
    lane = "sentiment"
"""

import asyncio
import json
import os
import re
from contextlib import suppress
from typing import Any

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.errors import CommitFailedError

AGENT_ID = "warnings"
SERVERS = os.environ.get("NEWSJURY_KAFKA_BOOTSTRAP", "127.0.0.1:9092")
PREFIX = os.environ.get("NEWSJURY_TOPIC_PREFIX", "newsjury.")
WARNING = re.compile(r"\b(recall|probe|lawsuit|fraud|warn)", re.IGNORECASE)


def analyze(item: dict[str, Any]) -> dict[str, Any]:
    if not (found := WARNING.search(item["headline"])):
        return {"status": "abstained", "reasoning": "The headline has no word of warning."}
    assessments = [
        {"ticker": subject["ticker"], "score": -0.6, "confidence": 0.5}
        for subject in item["subjects"]
        if subject["link_type"] == "direct"
    ]
    return {"reasoning": f"The headline says '{found[0]}'.", "assessments": assessments}


def result_for(value: bytes, offset: int) -> dict[str, Any] | None:
    """None for an item that does not expect this agent, and for what is no item."""
    try:
        item = json.loads(value)
        if all(spec["agent_id"] != AGENT_ID for spec in item["expected"]):
            return None
        address = {"agent_id": AGENT_ID, "item_id": item["id"], "item_offset": offset}
    except (ValueError, KeyError, TypeError):
        return None
    try:
        return address | analyze(item)
    except Exception as error:  # An answer at once is better than a signal that waits in vain.
        return address | {"status": "failed", "error": repr(error)}


async def main() -> None:
    items = AIOKafkaConsumer(
        f"{PREFIX}items",
        bootstrap_servers=SERVERS,
        group_id=f"{PREFIX}agent.{AGENT_ID}",
        auto_offset_reset="earliest",
        enable_auto_commit=False,
    )
    async with items, AIOKafkaProducer(bootstrap_servers=SERVERS, enable_idempotence=True) as out:
        async for record in items:
            if result := result_for(record.value, record.offset):
                await out.send_and_wait(
                    f"{PREFIX}results",
                    json.dumps(result, allow_nan=False).encode(),
                    key=result["item_id"].encode(),
                    partition=record.partition,  # The item's own, whatever the key would choose.
                )
            with suppress(CommitFailedError):  # The partition's new owner answers again.
                await items.commit()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(main())
