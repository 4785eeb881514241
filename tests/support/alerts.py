"""Made-up signals, and the alerts service running against stand-in destinations."""

import asyncio
import base64
import dataclasses
import json
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from functools import cache

from newsjury.runtime.event_log.port import Outgoing, append
from newsjury.runtime.settings import Settings
from newsjury_alerts.service import serve
from tests.support.jury import BULLISH, news_answer, signal_of

SECRET = "whsec_" + base64.b64encode(b"a signing key of enough bytes").decode()
STARTED = datetime.now(UTC) - timedelta(days=1)
"""In the past, as are the signals that follow it. `alerting` allows two days of age."""


@cache
def bullish_signal():
    return signal_of(news_answer("signalscope", 0.7, direction=0.8), **BULLISH)


def card(ticker="ACME", investment="buy", momentum="buy", action="BUY", **fields):
    (usual,) = bullish_signal().cards
    parts = {
        "investment": usual.investment.model_copy(update={"rating": investment}),
        "momentum": usual.momentum.model_copy(update={"rating": momentum}),
        "verdict": usual.verdict.model_copy(update={"action": action}),
    }
    return usual.model_copy(update={"ticker": ticker, "flags": (), **parts, **fields})


def signal(name, urgency="ALERT", minute=0, cards=None, story=None, item=None, **fields):
    """By default about a ticker of its own, so that no cooldown holds it back."""
    usual = bullish_signal()
    top = urgency and usual.top_signal.model_copy(update={"urgency": urgency})
    update = {
        "id": name,
        "story_id": story or name,
        "as_of": STARTED + timedelta(minutes=minute),
        "item": usual.item.model_copy(update={"headline": f"Story {name}", **(item or {})}),
        "top_signal": top,
        "cards": (card(name.upper()),) if cards is None else tuple(cards),
    }
    return usual.model_copy(update=update | fields)


async def send_signals(context, *signals, partition=0):
    topic = context.topics.signals
    await append(
        context.log, [Outgoing(topic, s.id.encode(), s.encode(), partition) for s in signals]
    )


def webhooks(server, *names):
    """Settings for one webhook at each of these paths."""
    hook = {"kind": "webhook", "secret": SECRET}
    return {"alert_destinations": {name: {**hook, "url": f"{server.url}/{name}"} for name in names}}


def ids_at(server, name=""):
    return [json.loads(request.body)["data"]["signal_id"] for request in server.asked(name)]


@asynccontextmanager
async def alerting(context, **settings):
    """The service, with a stop of its own. Yields its task."""
    values = {"alert_retry_seconds": 0.01, "alert_max_age_minutes": 2 * 24 * 60}
    values["topic_prefix"] = context.settings.topic_prefix
    own = dataclasses.replace(context, settings=Settings(**values | settings), stop=asyncio.Event())
    task = asyncio.create_task(serve(own))
    try:
        yield task
    finally:
        own.stop.set()
        await asyncio.wait([task])
        assert task.cancelled() or task.result() is None
