"""Cuts a signal down to the size of a record, whatever its agents sent."""

from itertools import islice
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel
from pydantic_core import to_json

from newsjury.events.signal import Signal

T = TypeVar("T")


class Limits(NamedTuple):
    characters: int
    entries: int | None
    """The most entries kept of each list and mapping; None keeps them all."""


STEPS = (Limits(2_000, 64), Limits(500, 16), Limits(200, 8), Limits(80, 2), Limits(80, 0))
"""Limits to try in turn. Ids and the values of enumerations are shorter than the shortest cut."""


def truncate(signal: Signal, max_bytes: int) -> tuple[Signal, bytes]:
    """The signal and its encoding, flagged `truncated` if it had to be cut.

    Only the parts that take more than an equal share are cut, so one wordy agent costs the
    others nothing. Every card and every agent stays, and no score or rating changes.
    Raises ValueError if `max_bytes` cannot hold even that.
    """
    if encoded := _encode_within(signal, max_bytes):
        return signal, encoded
    share = max_bytes // (len(signal.agents_breakdown) + len(signal.cards) + 4)
    for limits in STEPS:
        smaller = _cut_large_parts(signal, share, limits)
        if encoded := _encode_within(smaller, max_bytes):
            return smaller, encoded
    raise ValueError(f"signal {signal.id} cannot be cut to {max_bytes:,} bytes")


def _cut_large_parts(signal: Signal, share: int, limits: Limits) -> Signal:
    def within_share(part: T, limits: Limits) -> T:
        return part if _encode_within(part, share) else _cut(part, limits)

    # The rules bound the lists on a card and in the news verdict; only their text can be long.
    text_only = limits._replace(entries=None)
    return signal.model_copy(
        update={
            "item": within_share(signal.item, limits),
            "top_signal": within_share(signal.top_signal, text_only),
            "tickers_linked": within_share(signal.tickers_linked, limits),
            "agents_breakdown": tuple(within_share(r, limits) for r in signal.agents_breakdown),
            "cards": tuple(within_share(card, text_only) for card in signal.cards),
            "flags": tuple(sorted({*signal.flags, "truncated"})),
        }
    )


def _cut(value: Any, limits: Limits) -> Any:
    if isinstance(value, str):
        text = value if len(value) <= limits.characters else value[: limits.characters - 1] + "…"
        return text.encode(errors="replace").decode()
    if isinstance(value, BaseModel):
        return value.model_copy(update={name: _cut(field, limits) for name, field in value})
    if isinstance(value, dict):
        entries = islice(value.items(), limits.entries)
        return {_cut(key, limits): _cut(entry, limits) for key, entry in entries}
    if isinstance(value, tuple | list):
        return type(value)(_cut(entry, limits) for entry in value[: limits.entries])
    return value


def _encode_within(value: object, max_bytes: int) -> bytes | None:
    """None if it is too large, or has text that is not Unicode, such as half a surrogate pair."""
    try:
        encoded = value.encode() if isinstance(value, Signal) else to_json(value)
    except ValueError:
        return None
    return encoded if len(encoded) <= max_bytes else None
