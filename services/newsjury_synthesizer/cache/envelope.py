"""What the cache stores of a signal. The agents' results and the cards stay as their bytes."""

import re

from newsjury.events import partial_json as partial
from newsjury.events.signal import Signal
from newsjury.runtime.cache.port import CachedSignal, rank_of
from newsjury.runtime.event_log.port import Record

_ID = re.compile(r"[\w-]{1,200}")


def cached_signal(record: Record) -> CachedSignal:
    """Raises ValueError for a record that is no signal."""
    record.value.decode()  # The API serves these bytes, so the undecoded parts must be UTF-8 too.
    try:
        fields = partial.split_object(record.value)
        undecoded = map(bytes, partial.split_array(fields.pop("cards", b"[]")))
        cards = {partial.text_field(card, "ticker"): card for card in undecoded}
        fields.pop("agents_breakdown", None)
        signal = Signal.model_validate(partial.decode_fields(fields))
    except partial.MALFORMED as error:
        raise ValueError(str(error)) from None
    if not _ID.fullmatch(signal.id):
        raise ValueError("id: must be 1 to 200 letters, digits, hyphens or underscores")
    top = signal.top_signal
    return CachedSignal(
        record.offset,
        signal.id,
        rank_of(signal.as_of, signal.id),
        record.value,
        cards=cards,
        linked=tuple(link.ticker for link in signal.tickers_linked),
        urgency=top.urgency if top else "",
        signal_type=top.signal_type if top else "",
    )
