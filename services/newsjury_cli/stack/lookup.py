"""Finds a signal by its id, or by a prefix of the id."""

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


def signal_in_file(path: Path, prefix: str) -> Signal:
    candidates = (line for line in text_lines(path) if prefix in line)
    return _single_match(candidates, prefix, name_of(path))


def signal_on_stack(prefix: str) -> Signal:
    async def find(context: Context) -> Signal:
        with suppress(CacheError):  # The topic has all that the cache has.
            if cached := await context.cache.signal(prefix):
                return Signal.model_validate_json(cached)
        topic, key = context.topics.signals, prefix.encode()
        first_copies: dict[bytes, bytes] = {}
        async for record in scan_topic(context.log, topic):
            # Two matches show that the prefix is ambiguous; a short one may match the whole topic.
            if record.key and record.key.startswith(key) and len(first_copies) < 2:
                first_copies.setdefault(record.key, record.value)
        return _single_match(first_copies.values(), prefix, topic)

    return on_stack(find)


def _single_match(candidates: Iterable[str | bytes], prefix: str, place: str) -> Signal:
    found: dict[str, Signal] = {}
    for candidate in candidates:
        with suppress(ValidationError):
            signal = Signal.model_validate_json(candidate)
            if signal.id.startswith(prefix):
                found.setdefault(signal.id, signal)
        if len(found) > 1:
            raise UserError(f"several ids start with {prefix!r}, such as {' and '.join(found)}")
    if not found:
        raise UserError(f"there is no signal {prefix!r} in {place}")
    return found.popitem()[1]
