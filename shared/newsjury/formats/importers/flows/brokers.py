"""Indonesian brokers and their trading: registries, the Sectors API's replies, and tables."""

import re
from collections.abc import Iterator
from typing import Any, TypeVar

from newsjury.events.facts.flows import Broker, BrokerFlow, BrokerOrigin
from newsjury.formats.files.source import Source
from newsjury.formats.importers.base import TICKER, Importer, ticker_of
from newsjury.formats.tables.table import Names, Row, Table
from newsjury.formats.values.cells import BadValue, key, shown
from newsjury.market.calendars import session_close

T = TypeVar("T")

BROKER = ("broker code", "broker", "kode broker")
END = ("date", "end", "to", "tanggal")
NET = ("net idr", "nval", "net value", "net")
BUY = ("buy idr", "bval", "buy value", "buy")
SELL = ("sell idr", "sval", "sell value", "sell")
RANKINGS = ("top_buyers", "top_sellers", "top_accumulations", "top_distributions")
ORIGINS: dict[str, BrokerOrigin] = {
    **dict.fromkeys(("foreign", "asing", "true", "yes", "1"), "foreign"),
    **dict.fromkeys(("domestic", "local", "lokal", "pemerintah", "false", "no", "0"), "domestic"),
}
COHORTS = {name: name for name in ("institutional", "retail", "mixed")}
UNSTATED = ("", "all", "unknown")

_CODE = re.compile(r"[A-Z0-9]{2}")


def _flow(source: Source, row: Row) -> BrokerFlow:
    """A broker's flow from a table row. It is known from the close of its last day."""
    stock = row.need_text(TICKER) if row.table.has(TICKER) else source.ticker("JK")
    ticker, end = ticker_of(stock, "JK"), row.need_date(END)
    bought, sold, net = row.number(BUY), row.number(SELL), row.number(NET)
    if net is None and bought is None and sold is None:
        raise BadValue("it has neither a net value nor a buy or sell value")
    return BrokerFlow(
        subject=ticker,
        source=source.name,
        known_at=session_close(ticker, end),
        broker=row.need_text(BROKER).upper(),
        start=row.date(("start", "from")) or end,
        end=end,
        net_idr=(bought or 0) - abs(sold or 0) if net is None else net,
        buy_idr=bought,
        sell_idr=sold and abs(sold),
        origin=_origin(row),
    )


def _origin(row: Row) -> BrokerOrigin | None:
    return _choice(row, ("origin", "is foreign"), ORIGINS)


def _choice(row: Row, column: Names, choices: dict[str, T]) -> T | None:
    word = key(row.text(column) or "")
    if word not in choices and word not in UNSTATED:
        raise BadValue(
            f"{row.table.column(column)}: {shown(word)} is not one of {', '.join(choices)}"
        )
    return choices.get(word)


def read_flows(source: Source, table: Table) -> Iterator[BrokerFlow]:
    return source.each(table, lambda row: _flow(source, row))


def _sectors_rows(reply: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of a summary by day or of a ranking, each with the reply's shared fields."""
    if not reply.keys() & {"symbol", "broker_code"}:
        return []
    shared = {name: reply[name] for name in ("symbol", "broker_code", "origin") if name in reply}
    window = {name: reply.get(name) for name in ("start", "end")}
    ranked = [shared | window | row for name in RANKINGS for row in reply.get(name) or []]
    days = reply["data"] if isinstance(reply.get("data"), list) else []
    return ranked + [
        shared | {"date": day.get("date")} | row
        for day in days
        if isinstance(day, dict) and isinstance(day.get("summary"), list)
        for row in day["summary"]
        if isinstance(row, dict)
    ]


def _is_table(source: Source) -> bool:
    table = source.table
    return table.has(BROKER, END) and (table.has(NET) or table.has(BUY, SELL))


def _is_registry(source: Source) -> bool:
    table, code = source.table, ("code", *BROKER)
    describes = table.has(("license", "license type", "is foreign", "cohort", "origin"))
    if not table.has(code) or not describes or table.has(END):
        return False
    return any(_CODE.fullmatch(str(cell).strip().upper()) for cell in table.cells(code)[:5])


def _is_league_table(source: Source) -> bool:
    return isinstance(source.json, dict) and source.table.has("rank", "broker_code", "gross")


def _brokers(source: Source, table: Table) -> Iterator[Broker]:
    def broker(row: Row) -> Broker:
        code = row.need_text(("code", *BROKER)).upper()
        if not _CODE.fullmatch(code):
            raise BadValue(f"{shown(code)} is not a broker's code, which has two characters")
        return Broker(
            subject=code,
            source=source.name,
            name=row.text(("name", "broker name")),
            origin=_origin(row),
            cohort=_choice(row, "cohort", COHORTS),
        )

    return source.each(table, broker)


def _read_league_table(source: Source) -> Iterator[Broker]:
    """The totals name no stock, so only the origin and cohort that the query gave are read."""
    filters = {name: source.json.get(name) for name in ("origin", "cohort")}
    return _brokers(source, source.records([filters | row for row in source.json["results"]]))


IMPORTERS = (
    Importer(
        "Sectors broker activity",
        lambda source: bool(_sectors_rows(source.fields)),
        lambda source: read_flows(source, source.records(_sectors_rows(source.fields))),
    ),
    Importer("Sectors top brokers", _is_league_table, _read_league_table),
    Importer("broker activity", _is_table, lambda source: read_flows(source, source.table)),
    Importer("broker registry", _is_registry, lambda source: _brokers(source, source.table)),
)
