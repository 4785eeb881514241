"""Whether news keeps flowing past a model that takes five seconds a call.

    python -m benchmarks.slow_model [SECONDS]

All services run in this process, on the log in memory. The same stream, 20 items a second of
which every fifth calls for the model, is sent with the model off and then on. Exits 1 on a miss.
"""

import asyncio
import random
import sys
import tempfile
import time
from collections import defaultdict
from typing import cast

import numpy as np
import structlog

from newsjury.events.news import NewsItem
from newsjury.events.signal import Signal
from newsjury.runtime.service.context import Context
from newsjury.runtime.settings import Settings
from newsjury.runtime.snapshots import publish_facts
from newsjury_embedded.stack import embedded_stack
from newsjury_embedded.synthetic import generate_market
from tests.support.items import AS_OF
from tests.support.model_server import Asked, standing_in
from tests.support.stack import documents_of, send_news
from tests.support.waiting import eventually

RATE, CALL_SECONDS = 20, 5
EVENTS = ("cuts its outlook on", *["declares quarterly dividend, cites"] * 4)
MARKET = generate_market(AS_OF, companies=200, sessions=60)


def story(number: int) -> NewsItem:
    rng = random.Random(number)
    words = " ".join("".join(rng.choices("bdfgklmnprstvz", k=6)) for _ in range(3))
    name = MARKET.companies[number // len(EVENTS) % len(MARKET.companies)].name
    headline = f"{name} {EVENTS[number % len(EVENTS)]} the {words}"
    return NewsItem(headline=headline, received_at=AS_OF, metadata={"sent": time.time()})


async def measure(settings: Settings, count: int) -> dict[str, list[float]]:
    """Seconds from sending to the signal, by what became of the item."""
    async with embedded_stack(settings) as context:
        await publish_facts(context.log, context.topics, MARKET.facts())
        await eventually(lambda: context.log.members(context.topics.agent_group("signalscope")))
        await send_news(context, story(-1))
        await eventually(lambda: documents_of(context, context.topics.signals, 1))
        partitions = await context.log.partitions(context.topics.signals)
        async with context.log.reader(await context.log.ends(partitions)) as reader:
            sending, records = asyncio.create_task(send(context, count)), []
            while len(records) < count and (fetched := await reader.poll(60)):
                records += fetched
            await sending
    delays = defaultdict(list)
    for record in records:
        signal = Signal.model_validate_json(record.value)
        sent = cast(float, signal.item.metadata["sent"])
        delays[outcome_of(signal)].append(record.timestamp_ms / 1000 - sent)
    return delays


async def send(context: Context, count: int) -> None:
    started = time.monotonic()
    for number in range(count):
        await asyncio.sleep(started + number / RATE - time.monotonic())
        await send_news(context, story(number))


def outcome_of(signal: Signal) -> str:
    if trouble := {"degraded", "llm_failed"}.intersection(signal.flags):
        return min(trouble)
    if "llm" in signal.versions:
        return "read by the model"
    return "no slot free" if "llm_busy" in signal.flags else "needed no model"


def slowly(asked: Asked) -> dict[str, float]:
    time.sleep(CALL_SECONDS)
    return {"score": -0.8}


def main(seconds: int) -> int:
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger("error"))
    count = seconds * RATE
    with standing_in() as model, tempfile.TemporaryDirectory() as folder:
        model.say = slowly
        runs = {
            "off": asyncio.run(measure(Settings(), count)),
            "on": asyncio.run(measure(model.settings(folder), count)),
        }
    print("model  items               count  p50 ms  p99 ms  max ms")
    for name, delays in runs.items():
        for outcome, each in sorted(delays.items()):
            p50, p99, most = np.percentile(each, [50, 99, 100]) * 1000
            print(f"{name:5}  {outcome:18}  {len(each):5}  {p50:6.0f}  {p99:6.0f}  {most:6.0f}")
    on = runs["on"]
    passing = [*on["needed no model"], *on["no slot free"]]
    all_came = len(passing) + len(on["read by the model"]) == count
    return 0 if all_came and on["read by the model"] and max(passing) < CALL_SECONDS / 2 else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 30))
