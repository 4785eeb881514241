"""Each source's status: its record on the `cursors` topic, and its lines in `doctor`."""

import datetime as dt
from collections import defaultdict
from contextlib import suppress
from typing import Literal

from pydantic import ValidationError

from newsjury.events.base import Event, Model, Time
from newsjury.runtime.event_log.scan import scan_topic
from newsjury.runtime.service.context import Context
from newsjury.runtime.service.health import Check

KEY = "status"
WRITE_EVERY = dt.timedelta(seconds=30)
OUT_OF_DATE = 3 * WRITE_EVERY

State = Literal["off", "idle", "starting", "ok", "failing"]


class SourceStatus(Model):
    name: str
    state: State
    reason: str = ""
    """Why the source is off, idle or failing."""
    success_at: Time | None = None
    item_at: Time | None = None
    credits_spent: int | None = None


class FeedsStatus(Event):
    written_at: Time
    sources: tuple[SourceStatus, ...] = ()
    """Empty once the service has stopped."""


async def check_feeds(context: Context) -> list[Check]:
    """Reads the status that the service wrote, so `doctor` needs none of its keys."""
    status = None
    async for record in scan_topic(context.log, context.topics.cursors):
        if record.key == KEY.encode():
            with suppress(ValidationError):
                status = FeedsStatus.model_validate_json(record.value)
    return checks_of(status, dt.datetime.now(dt.UTC))


def checks_of(status: FeedsStatus | None, now: dt.datetime) -> list[Check]:
    if status is None or not status.sources:
        return [Check("feeds", "ok", "not running; `newsjury run feeds` starts them")]
    if now - status.written_at > OUT_OF_DATE:
        cause = f"the service last reported {_ago(status.written_at, now)}"
        return [Check("feeds", "warning", f"{cause}; `newsjury run feeds` starts it")]
    checks, inactive = [], defaultdict(list)
    for source in status.sources:
        if source.state in ("off", "idle"):
            inactive[f"{source.state}: {source.reason}"].append(source.name)
        else:
            checks.append(_check_of(source, now))
    for detail, names in inactive.items():
        name, listed = (f"feed {names[0]}", "") if len(names) == 1 else ("feeds", ", ".join(names))
        checks.append(Check(name, "ok", f"{listed} {detail}".strip()))
    return checks


def _check_of(source: SourceStatus, now: dt.datetime) -> Check:
    name = f"feed {source.name}"
    if source.state == "starting":
        return Check(name, "ok", "starting")
    times = f"last success {_ago(source.success_at, now)}, last item {_ago(source.item_at, now)}"
    if source.credits_spent is not None:
        times += f", {source.credits_spent} of today's cap spent"
    if source.state == "failing":
        return Check(name, "warning", f"{source.reason}; {times}")
    return Check(name, "ok", times)


def _ago(time: dt.datetime | None, now: dt.datetime) -> str:
    if time is None:
        return "never"
    seconds = max((now - time).total_seconds(), 0)
    for unit, length in (("days", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length:.0f} {unit} ago"
    return f"{seconds:.0f} s ago"
