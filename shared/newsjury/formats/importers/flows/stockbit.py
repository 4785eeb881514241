"""Stockbit's broker summaries: one reply, its inner part, or a browser's log of several."""

from collections.abc import Iterator
from typing import Any

from newsjury.events.facts.base import Fact
from newsjury.events.facts.flows import Broker
from newsjury.formats.files.source import Source
from newsjury.formats.importers.base import Importer
from newsjury.formats.importers.flows.brokers import read_flows

SIDES = {"brokers_buy": "bval", "brokers_sell": "sval"}
Reply = dict[str, Any]


def _replies(document: Any) -> Iterator[tuple[Reply, Reply]]:
    """Pairs of the enclosing object, which gives the date range, and the summary in it."""
    for entry in document if isinstance(document, list) else [document]:
        outer = entry
        for wrapper in ("response", "data"):
            outer = outer.get(wrapper, outer) if isinstance(outer, dict) else None
        summary = outer.get("broker_summary", outer) if isinstance(outer, dict) else None
        if isinstance(summary, dict) and summary.keys() & SIDES.keys():
            yield outer, summary


def _read(source: Source) -> Iterator[Fact]:
    replies = list(_replies(source.json))
    if not all(outer.get("to") for outer, _ in replies):
        source.notice("it does not say when its window ends, so each row is read as one day")
    names = {outer.get("broker_code"): outer.get("broker_name") for outer, _ in replies}
    for code, name in names.items():
        if code and name:
            yield Broker(subject=code, source=source.name, name=name)
    rows = [row for outer, summary in replies for row in _rows(outer, summary)]
    yield from read_flows(source, source.records(rows))


def _rows(outer: Reply, summary: Reply) -> list[Reply]:
    """A net summary lists a broker on one side, a gross one on both.

    A row's own date is the first day of the window, however long that is.
    """
    rows: dict[tuple[str, str], Reply] = {}
    for side, amount in SIDES.items():
        for entry in summary.get(side) or []:
            broker, stock = entry.get("netbs_broker_code"), entry.get("netbs_stock_code")
            row = {
                "broker": broker,
                "symbol": stock,
                "start": outer.get("from") or entry.get("netbs_date"),
                "end": outer.get("to") or entry.get("netbs_date"),
                "origin": entry.get("type"),
            }
            rows.setdefault((broker, stock), row)[amount] = entry.get(amount)
    return [_as_net(row) for row in rows.values()]


def _as_net(row: Reply) -> Reply:
    """A broker that is listed on one side only has a net value, and no gross one."""
    amounts = [name for name in SIDES.values() if name in row]
    if len(amounts) > 1:
        return row
    net = str(row.pop(amounts[0]) or "").removeprefix("-")
    return row | {"net": f"-{net}" if amounts == ["sval"] else net}


IMPORTER = Importer("Stockbit broker summary", lambda source: any(_replies(source.json)), _read)
