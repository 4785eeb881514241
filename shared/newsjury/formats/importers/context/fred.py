"""Series from FRED: its downloads, with one column a series, and its API's observations."""

import re
from collections.abc import Iterator

from newsjury.errors import UserError
from newsjury.events.facts.context import MacroValue
from newsjury.formats.files.source import Source
from newsjury.formats.importers.base import Importer
from newsjury.formats.importers.context.releases import known_schedule, released, schedule_for
from newsjury.formats.tables.table import Row
from newsjury.formats.values.zones import EASTERN

DATE = ("observation date", "date")

_SERIES_ID = re.compile(r"[A-Z][A-Z0-9_]{2,39}")


def _recognises(source: Source) -> bool:
    return source.table.has(DATE) and (_is_api_reply(source) or bool(_series_columns(source)))


def _is_api_reply(source: Source) -> bool:
    return source.table.has("realtime start", "value")


def _series_columns(source: Source) -> list[str]:
    """Any table may have a `Date`, so a column must also be a known series or the file's name."""
    table = source.table
    names = [name for name in table.columns if name and name != table.column(DATE)]
    ids = [name for name in names if _SERIES_ID.fullmatch(name.upper())]
    is_fred = table.has("observation date") or any(
        known_schedule(name) or (_stem(source) == name and name not in source.directory)
        for name in ids
    )
    # Beside a series in capitals, as FRED writes it, `Remarks` is not a series.
    certain = [name for name in ids if name.isupper() or known_schedule(name)]
    return (certain or ids) if is_fred else []


def _read(source: Source) -> Iterator[MacroValue]:
    if not _is_api_reply(source):
        source.table.refuse_sparse()
        for column in _series_columns(source):
            yield from _values(source, column, column.upper())
        return
    words = re.findall(r"[A-Za-z0-9]+", _stem(source))
    series = next((word for word in words if known_schedule(word)), _stem(source))
    if not known_schedule(series) and not _SERIES_ID.fullmatch(series):
        raise UserError("a FRED reply does not name its series; name the file so, as in DGS10.json")
    yield from _values(source, "value", series.upper())


def _values(source: Source, column: str, series: str) -> Iterator[MacroValue]:
    table = source.table
    dates = list(source.each(table, lambda row: row.need_date(DATE)))
    schedule = schedule_for(series, dates)
    if known_schedule(series) is None:
        source.notice(f"{series} is assumed to be released {schedule.days} days after each period")
    # Unless vintages were asked for, every row carries the day of the request.
    has_vintages = len({str(cell) for cell in table.cells("realtime start")}) > 1

    def value(row: Row) -> MacroValue | None:
        if (number := row.number(column)) is None:
            return None
        date = row.need_date(DATE)
        vintage = row.time("realtime start", EASTERN, end_of_day=True) if has_vintages else None
        known_at = vintage or released(date, schedule)
        return MacroValue(subject=series, source="FRED", known_at=known_at, date=date, value=number)

    return source.each(table, value)


def _stem(source: Source) -> str:
    return source.name.partition(".")[0]


IMPORTER = Importer("FRED series", _recognises, _read)
