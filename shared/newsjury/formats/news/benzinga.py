"""Benzinga's news: REST pages and stream messages."""

from collections.abc import Iterator

from newsjury.formats.files.source import Source
from newsjury.formats.news.fields import Fields
from newsjury.formats.news.stories import NewsFormat, Story, stories
from newsjury.formats.tables.table import Row
from newsjury.formats.values.cells import BadValue


def _recognises(source: Source) -> bool:
    return source.table.has("title", "created", "stocks") or _is_stream(source)


def _is_stream(source: Source) -> bool:
    return source.table.has("api_version", "data.action")


def _read(source: Source) -> Iterator[Story]:
    table = source.table
    if _is_stream(source):
        contents = zip(table.cells("data.content"), table.cells("data.action"), strict=True)
        table = source.records([{**(body or {}), "action": action} for body, action in contents])
    return stories(source, table, _amend, is_markup=True)


def _amend(row: Row, fields: Fields) -> Fields:
    if (row.text("action") or "").lower() in ("deleted", "removed"):
        raise BadValue("the publisher has withdrawn it")
    return {"source": fields["source"] or "benzinga"}


FORMAT = NewsFormat("Benzinga news", _recognises, _read)
