"""The little that the cache must know of a signal. Most of its bytes are never decoded."""

import datetime as dt
from typing import Annotated

import msgspec

from newsjury.events.base import SignalType, Urgency
from newsjury.runtime.cache.port import CachedSignal, rank_of
from newsjury.runtime.event_log.port import Record
from newsjury_synthesizer.decoding import OfTicker, ticker_of


class _TopSignal(msgspec.Struct):
    urgency: Urgency
    signal_type: SignalType


class _Envelope(msgspec.Struct):
    id: Annotated[str, msgspec.Meta(pattern=r"^[\w-]{1,200}\Z")]
    as_of: Annotated[dt.datetime, msgspec.Meta(tz=True)]
    top_signal: _TopSignal | None = None
    tickers_linked: tuple[OfTicker, ...] = ()
    cards: tuple[msgspec.Raw, ...] = ()


_ENVELOPE = msgspec.json.Decoder(_Envelope)


def cached_signal(record: Record) -> CachedSignal:
    """Raises ValueError for a record that is no signal."""
    record.value.decode()  # The API serves these bytes, and msgspec checks no text that it skips.
    try:
        signal = _ENVELOPE.decode(record.value)
        cards = {ticker_of(card): bytes(card) for card in signal.cards}
        as_of = signal.as_of.astimezone(dt.UTC)
    except (msgspec.DecodeError, RecursionError, OverflowError) as error:
        raise ValueError(str(error)) from None
    top = signal.top_signal
    return CachedSignal(
        record.offset,
        signal.id,
        rank_of(as_of, signal.id),
        record.value,
        cards=cards,
        linked=tuple(link.ticker for link in signal.tickers_linked),
        urgency=top.urgency if top else "",
        signal_type=top.signal_type if top else "",
    )
