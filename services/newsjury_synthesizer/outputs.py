"""From an item and its results to the records on `signals` and `ticker-signals`."""

from collections.abc import Iterable

from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.events.signal import Signal
from newsjury.events.ticker_signal import ticker_signals
from newsjury.governance.decide import decide
from newsjury.governance.truncate import truncate
from newsjury.runtime.event_log.port import MAX_VALUE_BYTES, Outgoing
from newsjury.runtime.event_log.topics import Topics
from newsjury.trading.calls import CALLS_HEADER, signal_calls


def make_signal(item: Item, results: Iterable[AgentResult]) -> tuple[Signal, bytes]:
    """The signal and its bytes, cut to fit a record."""
    return truncate(decide(item, results), MAX_VALUE_BYTES)


def signal_records(topics: Topics, signal: Signal, value: bytes) -> list[Outgoing]:
    rows = [
        Outgoing(topics.ticker_signals, row.ticker.encode(), row.encode())
        for row in ticker_signals(signal)
    ]
    calls = signal_calls(signal).encode()
    headers = [(CALLS_HEADER, calls)] if len(value) + len(calls) <= MAX_VALUE_BYTES else []
    return [Outgoing(topics.signals, signal.id.encode(), value, headers=headers), *rows]
