"""Excel and OpenDocument workbooks."""

import io
from functools import partial
from itertools import islice

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from newsjury.errors import UserError
from newsjury.formats.cells import as_text
from newsjury.formats.decoding import ZIP
from newsjury.formats.grid import Grid
from newsjury.formats.layout import (
    HEADER_WITHIN_ROWS,
    Line,
    body_of,
    find_header,
    is_empty,
    joined,
)

OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith(OLD_EXCEL) or (
        data.startswith(ZIP) and (b"xl/workbook" in data or b"opendocument.spreadsheet" in data)
    )


def sheets(data: bytes) -> dict[str, Grid]:
    """The visible sheets that hold anything, by name."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        cells = {
            sheet.name: book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except CalamineError as error:
        raise UserError(f"the workbook cannot be opened: {error}") from None
    grids = {
        name: _grid([Line(number, row) for number, row in enumerate(rows, 1)])
        for name, rows in cells.items()
    }
    return {name: grid for name, grid in grids.items() if grid.columns}


def _grid(lines: list[Line]) -> Grid:
    sample = list(islice((line for line in lines if not is_empty(line.cells)), HEADER_WITHIN_ROWS))
    if not sample:
        return Grid()
    at = find_header(sample)
    header = sample[at]
    return Grid(
        columns=tuple(as_text(name) or "" for name in header.cells),
        body=partial(body_of, header, lines[header.number :]),
        unit="row",
        title=tuple(map(joined, sample[:at])),
    )
