"""The Sectors API's tables about Indonesian prices. Its `daily` and `close` are plain bars."""

import re
from collections.abc import Callable, Iterator
from typing import Any, Literal

from newsjury.events.facts.base import Fact
from newsjury.events.facts.prices import Bar, FreeFloat, Halt, MostTraded, Mover
from newsjury.formats.files.source import Source
from newsjury.formats.importers.base import Importer, at_close, ticker_of
from newsjury.formats.importers.prices.sectors_api import actions
from newsjury.formats.tables.table import Row
from newsjury.market.calendars import session_open

SIDES: dict[str, Literal["gainers", "losers"]] = {"top_gainers": "gainers", "top_losers": "losers"}
FOREIGN_INDEXES = {"sti": "SI"}

_PERIOD = re.compile(r"([1-9]\d{0,3})d")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def _symbol(row: Row) -> str:
    return ticker_of(row.need_text("symbol"), "JK")


def _index_bar(row: Row, source: Source) -> Bar:
    code, date = row.need_text("index_code"), row.need_date("date")
    ticker = ticker_of(code, FOREIGN_INDEXES.get(code.lower(), "JK"))
    return Bar(**at_close(ticker, date, source), close=row.need_number("price"), as_traded=True)


def _free_float(row: Row, source: Source) -> FreeFloat:
    source.notice("the free float has no date, so it counts as always known")
    ticker, fraction = _symbol(row), row.need_number("free_float")
    return FreeFloat(subject=ticker, source=source.name, fraction=fraction)


def _suspension(row: Row, source: Source) -> Halt:
    about: dict[str, Any] = {"subject": _symbol(row), "source": source.name}
    began = session_open(about["subject"], row.need_date("suspension_date"))
    reason = row.text("reason") or "suspended"
    return Halt(**about, known_at=began, halted_at=began, reason=reason, url=row.text("pdf_url"))


def _has_movers(source: Source) -> bool:
    return any(isinstance(source.fields.get(name), dict) for name in SIDES)


def _read_movers(source: Source) -> Iterator[Fact]:
    def mover(row: Row) -> Mover:
        return Mover(
            **at_close(_symbol(row), row.need_date("latest_close_date"), source),
            side=SIDES[row.need_text("table")],
            days=round(row.need_number("days")),
            rank=round(row.need_number("rank")),
            change_pct=round(100 * row.need_number("price_change"), 4),
        )

    rows = [
        row
        for name in SIDES
        if isinstance(source.json.get(name), dict)
        for period, members in source.json[name].items()
        if (days := _PERIOD.fullmatch(period))
        for row in _ranked(members, table=name, days=int(days[1]))
    ]
    return source.each(source.records(rows), mover)


def _has_most_traded(source: Source) -> bool:
    rows = (row for day in source.fields.values() for row in _ranked(day))
    return all(map(_DAY.fullmatch, source.fields)) and any(
        {"symbol", "volume"} <= row.keys() for row in rows
    )


def _read_most_traded(source: Source) -> Iterator[Fact]:
    def most_traded(row: Row) -> MostTraded:
        return MostTraded(
            **at_close(_symbol(row), row.need_date("date"), source),
            rank=round(row.need_number("rank")),
            volume=row.number("volume"),
        )

    rows = [row for date, members in source.json.items() for row in _ranked(members, date=date)]
    return source.each(source.records(rows), most_traded)


def _ranked(members: object, **shared: object) -> list[dict[str, object]]:
    """A list's objects with their ranks. Anything else in it becomes a row that is reported."""
    return [
        {**(member if isinstance(member, dict) else {}), **shared, "rank": rank}
        for rank, member in enumerate(members if isinstance(members, list) else (), 1)
    ]


def _reply_importer(name: str, convert: Callable[[Row, Source], Fact], *columns: str) -> Importer:
    return Importer(
        name,
        lambda source: source.table.has(*columns),
        lambda source: source.each(source.table, lambda row: convert(row, source)),
    )


IMPORTERS = (
    *actions.IMPORTERS,
    Importer("Sectors top changes", _has_movers, _read_movers),
    Importer("Sectors most traded", _has_most_traded, _read_most_traded),
    _reply_importer("Sectors index prices", _index_bar, "index_code", "date", "price"),
    _reply_importer("Sectors free float", _free_float, "symbol", "company_name", "free_float"),
    _reply_importer("Sectors suspensions", _suspension, "symbol", "suspension_date"),
)
