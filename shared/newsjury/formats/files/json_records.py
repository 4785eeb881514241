"""JSON and JSON Lines, and their objects as the rows of a table."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from newsjury.errors import UserError
from newsjury.events.news import MAX_NESTING
from newsjury.formats.tables.grid import Body, Grid
from newsjury.formats.values.cells import BadValue, key

WRAPPERS = frozenset(
    {"data", "results", "items", "rows", "records", "values", "observations", "historical"}
    | {"articles", "news", "feed", "stories", "headlines", "messages", "posts"}
)
"""The keys under which a JSON object may hold its list of records."""
MAX_FIELDS = 200
FLATTENED_LEVELS = 2

_OPENING = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[\[{"\]]|[-\d.]+\s*[,\]]))')
_OBJECT_LINE = re.compile(r'^\{\s*".*\}\s*$', re.MULTILINE)


class Document(NamedTuple):
    value: Any
    """For JSON Lines, a list in which a broken line is a `BadValue`."""
    lines: Sequence[int] | None = None
    """For JSON Lines, the line of each value."""


def parse_json(text: str) -> Document | None:
    """None if the text is something else, and a `UserError` if it is broken JSON."""
    if not _OPENING.match(text):
        return _json_lines(text) if text.lstrip()[:1] in "{#" or _mostly_objects(text) else None
    try:
        return Document(json.loads(text, strict=False))
    except (RecursionError, ValueError) as error:
        if document := _json_lines(text):
            return document
        line = f"line {error.lineno}: " if isinstance(error, json.JSONDecodeError) else ""
        raise UserError(f"not valid JSON: {line}{_cause(error)}") from None


def document_grid(document: Document) -> Grid:
    """The objects of a list, or of the list in a usual wrapper, or one object on its own."""
    value = document.value
    if isinstance(value, dict):
        lists = [v for name, v in value.items() if key(name) in WRAPPERS and _holds_objects(v)]
        value = lists[0] if len(lists) == 1 else [value] if len(value) <= MAX_FIELDS else []
    return records_grid(value, document.lines)


def records_grid(records: Sequence[Any], lines: Sequence[int] | None = None) -> Grid:
    """A field of a nested object is also a column, as in `publisher.name`."""
    names: dict[str, str] = {}
    rows: list[dict[str, Any]] = []
    damage = {}
    for at, record in enumerate(records):
        rows.append({})
        if isinstance(record, dict):
            _flatten(record, "", rows[-1], names)
        else:
            damage[at] = str(record) if isinstance(record, BadValue) else "not a JSON object"
    keys = list(names)
    body = Body(
        lines=lines or range(1, len(rows) + 1),
        cells=lambda column: [row.get(keys[column]) for row in rows],
        rows=[row.values() for row in rows],
        damage=damage,
    )
    return Grid(tuple(names.values()), lambda: body, unit="line" if lines else "record")


def _flatten(
    record: dict[str, Any], prefix: str, row: dict[str, Any], names: dict[str, str], level: int = 0
) -> None:
    for name, value in record.items():
        column = key(prefix + name)
        # Price feeds use `T` for the ticker beside `t` for the time.
        if column in row and not level:
            column = f"{column} {name}"
        names.setdefault(column, prefix + name)
        row.setdefault(column, value)
        if isinstance(value, dict) and level < FLATTENED_LEVELS and len(value) <= MAX_FIELDS:
            _flatten(value, f"{prefix}{name}.", row, names, level + 1)


def _holds_objects(value: Any) -> bool:
    return isinstance(value, list) and (not value or isinstance(value[0], dict))


def _mostly_objects(text: str) -> bool:
    """Whether a text that starts with something else goes on as JSON Lines."""
    lines = [line for line in text[:20_000].split("\n")[:10] if line.strip()]
    return 2 * sum(line.startswith('{"') for line in lines) >= len(lines) > 0


def _json_lines(text: str) -> Document | None:
    # Not splitlines: it also splits at U+2028, which JSON allows inside a string.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    filled = {number: line for number, line in enumerate(lines, 1) if line.strip()}
    whole = sum(bool(_OBJECT_LINE.match(line.strip())) for line in filled.values())
    if not whole or (not text.lstrip().startswith('{"') and 2 * whole < len(filled)):
        return None
    if text.lstrip().startswith("[") and not _OBJECT_LINE.match(lines[-1] or lines[-2]):
        return None
    return Document([_json_line(line) for line in filled.values()], list(filled))


def _json_line(line: str) -> Any:
    try:
        return json.loads(line, strict=False)
    except (RecursionError, ValueError) as error:
        return BadValue(f"not valid JSON: {_cause(error)}")


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at').lower()} at column {error.colno}"
    if isinstance(error, RecursionError):
        return f"nested deeper than the limit of {MAX_NESTING}"
    return "a number is too long"
