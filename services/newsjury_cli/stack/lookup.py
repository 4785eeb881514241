"""Finds a signal by its id, or by the start of it."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from newsjury.errors import UserError
from newsjury.events.signal import Signal
from newsjury.runtime.cache.port import CacheError
from newsjury.runtime.event_log.scan import scan_topic
from newsjury.runtime.service.context import Context
from newsjury_cli.inputs.lines import name_of, text_lines
from newsjury_cli.stack.connection import on_stack


def signal_in_file(path: Path, start: str) -> Signal:
    return _the_one((line for line in text_lines(path) if start in line), start, name_of(path))


def signal_on_stack(start: str) -> Signal:
    async def find(context: Context) -> Signal:
        with suppress(CacheError):  # The topic has all that the cache has.
            if cached := await context.cache.signal(start):
                return Signal.model_validate_json(cached)
        topic, key = context.topics.signals, start.encode()
        first_copies: dict[bytes, bytes] = {}
        async for record in scan_topic(context.log, topic):
            # Two tell that the start is not enough, and a short one may match the whole topic.
            if record.key and record.key.startswith(key) and len(first_copies) < 2:
                first_copies.setdefault(record.key, record.value)
        return _the_one(first_copies.values(), start, topic)

    return on_stack(find)


def _the_one(candidates: Iterable[str | bytes], start: str, place: str) -> Signal:
    found: dict[str, Signal] = {}
    for candidate in candidates:
        with suppress(ValidationError):
            signal = Signal.model_validate_json(candidate)
            if signal.id.startswith(start):
                found.setdefault(signal.id, signal)
        if len(found) > 1:
            raise UserError(f"several ids start with {start!r}, such as {' and '.join(found)}")
    if not found:
        raise UserError(f"there is no signal {start!r} in {place}")
    return found.popitem()[1]
