"""A borderless table whose cells are never read as markup."""

from collections.abc import Iterable, Sequence

from rich.table import Table
from rich.text import Text

from newsjury_cli.views.text import safe


def plain_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], right: Sequence[str] = ()
) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for heading in headings:
        table.add_column(heading, overflow="fold", justify="right" if heading in right else "left")
    for row in rows:
        table.add_row(*map(_cell, row))
    return table


def _cell(value: object) -> Text:
    return value if isinstance(value, Text) else safe("" if value is None else str(value))
