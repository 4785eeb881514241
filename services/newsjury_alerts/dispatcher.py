"""From signals to waiting alerts.

One step writes the alerts, then the notes, then the progress, all to one partition. After a crash
between any two, signals are read again and queue the same alerts under the same keys, or none.
"""

import datetime as dt
import time
from collections.abc import Sequence

import structlog
from pydantic import ValidationError

from newsjury.errors import describe
from newsjury.events.signal import Signal
from newsjury.runtime.event_log.port import Outgoing, Record, append
from newsjury.runtime.service.context import Context
from newsjury_alerts import metrics
from newsjury_alerts.alert import Alert
from newsjury_alerts.filter import AlertFilter
from newsjury_alerts.rules import rules_by_destination
from newsjury_alerts.store import Delivery, Restored, note_records, progress_record

CHECKPOINT_SECONDS = 5.0

logger = structlog.get_logger()


class Dispatcher:
    def __init__(self, context: Context, state: Restored) -> None:
        settings = context.settings
        cooldown = dt.timedelta(minutes=settings.alert_cooldown_minutes)
        self._context = context
        self._topic = context.topics.deliveries
        self._notes = state.notes
        self._offsets = dict(state.signal_offsets)
        self._saved_offsets = dict(self._offsets)
        self._checked_at = time.monotonic()
        self._max_age = dt.timedelta(minutes=settings.alert_max_age_minutes)
        self._filters = [
            AlertFilter(name, rules, state.notes, cooldown)
            for name, rules in rules_by_destination(settings).items()
        ]

    async def step(self, records: Sequence[Record]) -> None:
        outputs = [output for record in records for output in self._take(record)]
        outputs += note_records(self._topic, self._notes)
        self._offsets.update((record.partition, record.offset + 1) for record in records)
        is_due = time.monotonic() - self._checked_at >= CHECKPOINT_SECONDS
        if outputs or (is_due and self._offsets != self._saved_offsets):
            await append(self._context.log, [*outputs, progress_record(self._topic, self._offsets)])
            self._saved_offsets = dict(self._offsets)
        if is_due:
            self._checked_at = time.monotonic()
            ends = await self._context.log.ends(list(self._offsets))
            metrics.LAG.set(sum(max(end - self._offsets[p], 0) for p, end in ends.items()))

    def _take(self, record: Record) -> list[Outgoing]:
        try:
            return self._alerts(Signal.model_validate_json(record.value))
        except ValidationError as error:
            # A letter would put the record back on `signals`, and the ledger already writes one.
            logger.warning("skipped what is no signal", offset=record.offset, cause=describe(error))
        except Exception:  # A fault in a rule must not become a crash loop.
            logger.exception("skipped a signal that the rules failed on", offset=record.offset)
        return []

    def _alerts(self, signal: Signal) -> list[Outgoing]:
        age = dt.datetime.now(dt.UTC) - signal.as_of
        is_old = age > self._max_age or "stale_news" in signal.flags
        queued = []
        for sieve in self._filters:
            outcome = sieve.sift(signal, is_old=is_old)
            if isinstance(outcome, Alert):
                delivery = Delivery(destination=sieve.destination, alert=outcome)
                queued.append(delivery.record(self._topic))
            elif outcome:
                metrics.ALERTS.labels(sieve.destination, outcome).inc()
        return queued
