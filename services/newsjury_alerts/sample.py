"""Sends a made-up alert straight to the destinations, without Kafka."""

import asyncio
import datetime as dt
import uuid
from collections.abc import Sequence

from newsjury.errors import UserError
from newsjury.runtime.settings.alerts import AlertSettings
from newsjury_alerts.alert import Alert, AlertCard, Ratings
from newsjury_alerts.rules import rules_by_destination
from newsjury_alerts.senders import open_senders
from newsjury_alerts.senders.base import DeliveryError, Sender


def sample_alert() -> Alert:
    name = f"test_{uuid.uuid4().hex}"
    ratings = Ratings(investment="hold", momentum="stand_aside")
    return Alert(
        signal_id=name,
        story_id=name,
        as_of=dt.datetime.now(dt.UTC),
        headline="This is a test of newsjury's alerts: an invented company cuts its outlook",
        source="newsjury alerts test",
        urgency="ALERT",
        signal_type="guidance",
        impact_score=0.7,
        cards=(
            AlertCard(ticker="EXAMPLE", matched=True, direction=-1, ratings=ratings, action="HOLD"),
        ),
        flags=("test",),
    )


async def send_sample(settings: AlertSettings, names: Sequence[str]) -> dict[str, str | None]:
    """For each destination, why it failed or None. Without `names`, all get the sample."""
    if not settings.destinations:
        raise UserError(
            "no alert destination is set: set NEWSJURY_TELEGRAM_BOT_TOKEN and "
            "NEWSJURY_TELEGRAM_CHAT_ID, NEWSJURY_SLACK_WEBHOOK_URL or "
            "NEWSJURY_DISCORD_WEBHOOK_URL, or see docs/alerts.md for e-mail and webhooks"
        )
    known = rules_by_destination(settings)
    if unknown := [name for name in names if name not in known]:
        raise UserError(f"no destination is called {unknown[0]}; there are: {', '.join(known)}")
    chosen, alert = list(dict.fromkeys(names or known)), sample_alert()
    async with open_senders(settings) as senders:
        causes = await asyncio.gather(*(_try(senders[name], alert) for name in chosen))
    return dict(zip(chosen, causes, strict=True))


async def _try(sender: Sender, alert: Alert) -> str | None:
    try:
        await sender.send(alert)
    except DeliveryError as error:
        return str(error)
    return None
