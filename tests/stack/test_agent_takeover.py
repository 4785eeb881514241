"""On real Kafka and default settings, a signal does not depend on which agents replica failed."""

import json
import signal
from contextlib import ExitStack
from datetime import timedelta

import pytest

from newsjury.events.item import Item
from newsjury.events.roster import BUILT_IN
from newsjury.market.snapshots.table import SnapshotTable
from newsjury.reading.model.classifier import load_model
from newsjury.runtime.event_log.port import Outgoing, append
from newsjury.runtime.snapshots import publish_facts
from newsjury_embedded.synthetic import dated_news, generate_market
from newsjury_ingest.intake.admission import Intake
from tests.support.items import AS_OF
from tests.support.stack import records_of, started
from tests.support.waiting import eventually

pytestmark = [pytest.mark.servers, pytest.mark.timeout(600)]

STORIES = 40


def items_of(market):
    intake = Intake(SnapshotTable(market.facts()), load_model())
    news = dated_news(market, 2 * STORIES, AS_OF - timedelta(days=2))
    outcomes = [intake.admit(story, story.published_at) for story in news]
    return [each for each in outcomes if isinstance(each, Item)][:STORIES]


async def signals_of(context, items):
    """Issues the items, on both partitions, and gives their signals without timings."""
    log, topics = context.log, context.topics
    before = len(await records_of(context, topics.signals))
    await append(
        log, [Outgoing(topics.items, None, i.encode(), n % 2) for n, i in enumerate(items)]
    )

    async def all_came():
        return sum((await log.ends(await log.partitions(topics.signals))).values()) >= before + len(
            items
        )

    await eventually(all_came, every=0.25)
    newest = {r.key: json.loads(r.value) for r in await records_of(context, topics.signals)}
    for result in (result for each in newest.values() for result in each["agents_breakdown"]):
        del result["latency_ms"]
    return newest


async def test_signals_after_a_pause_and_after_a_kill_are_those_of_a_calm_run(
    server_context, tmp_path
):
    context, market = server_context, generate_market(AS_OF, 6, sessions=60)
    await publish_facts(context.log, context.topics, market.facts())
    items = items_of(market)

    async def both_have_joined():
        return all(
            [await context.log.members(context.topics.agent_group(a)) == 2 for a in BUILT_IN]
        )

    with ExitStack() as stack:
        _, first, second = (
            stack.enter_context(started(context.settings, tmp_path / f"{n}.log", "run", service))
            for n, service in enumerate(("synthesizer", "agents", "agents"))
        )
        await eventually(both_have_joined, every=0.5)
        calm = await signals_of(context, items)
        assert len(calm) == STORIES
        assert not any("degraded" in each["flags"] for each in calm.values())

        first.send_signal(signal.SIGSTOP)
        assert await signals_of(context, items) == calm
        first.send_signal(signal.SIGCONT)
        await eventually(both_have_joined, every=0.5)

        second.send_signal(signal.SIGKILL)
        assert await signals_of(context, items) == calm
