"""The alerts service. One replica sends, and any others stand by."""

import asyncio
from collections.abc import Iterable, Mapping
from functools import partial

import structlog
from pydantic import ValidationError

from newsjury.errors import describe
from newsjury.runtime.event_log.port import Record
from newsjury.runtime.service.context import POLL_SECONDS, Context, together
from newsjury.runtime.state.leader import StillOwner, as_sole_owner
from newsjury_alerts import metrics
from newsjury_alerts.delivery_queue import DeliveryQueue
from newsjury_alerts.dispatcher import Dispatcher
from newsjury_alerts.rules import rules_by_destination
from newsjury_alerts.senders import open_senders
from newsjury_alerts.senders.base import Sender
from newsjury_alerts.store import Delivery, is_pending, restore, settle

PARTING_SECONDS = 5
"""How long an attempt that is under way may go on at a stop. One that is cut off is repeated."""

logger = structlog.get_logger()


async def serve(context: Context) -> None:
    if not context.settings.destinations:
        logger.info("no alert destination is set, so no alerts are sent; see docs/alerts.md")
        while context.running:
            context.health.beat("alerts")
            await context.sleep(POLL_SECONDS)
        return
    for name, rules in rules_by_destination(context.settings).items():
        if not rules:
            logger.warning("no rule sends to this destination", destination=name)
    async with open_senders(context.settings) as senders:
        work = partial(_send_alerts, context, senders)
        await as_sole_owner(context, "alerts", context.topics.deliveries, work)


async def _send_alerts(
    context: Context, senders: Mapping[str, Sender], still_owner: StillOwner
) -> None:
    state = await restore(context)
    couriers = {name: DeliveryQueue(context, name, sender) for name, sender in senders.items()}
    parting, ended = asyncio.timeout(None), asyncio.Event()

    async def read_signals() -> None:
        dispatcher = Dispatcher(context, state)
        async with context.log.reader(state.signal_offsets) as signals:
            records: list[Record] = []
            while await still_owner():
                context.health.beat("alerts")
                await dispatcher.step(records)
                records = await signals.poll(POLL_SECONDS, limit=50)
        ended.set()
        for courier in couriers.values():
            courier.leave()
        parting.reschedule(asyncio.get_running_loop().time() + PARTING_SECONDS)

    async def read_pending() -> None:
        await _hand_out(context, couriers, state.pending)
        async with context.log.reader(state.delivery_offsets) as deliveries:
            while not ended.is_set():
                await _hand_out(context, couriers, await deliveries.poll(POLL_SECONDS))

    logger.info("sending alerts", destinations=list(senders), waiting=len(state.pending))
    metrics.ACTIVE.set(1)
    try:
        async with parting:
            await together(read_signals(), read_pending(), *(c.run() for c in couriers.values()))
    except TimeoutError:
        if not parting.expired():
            raise
    finally:
        metrics.ACTIVE.set(0)


async def _hand_out(
    context: Context, couriers: Mapping[str, DeliveryQueue], records: Iterable[Record]
) -> None:
    for record in filter(is_pending, records):
        try:
            delivery = Delivery.model_validate_json(record.value)
        except ValidationError as error:
            await settle(context, record, f"not an alert: {describe(error)}")
            continue
        if courier := couriers.get(delivery.destination):
            courier.add(record, delivery.alert)
        else:
            await settle(context, record, f"no destination is called {delivery.destination}")
