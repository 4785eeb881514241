"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from functools import partial, reduce
from itertools import islice

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from newsjury.errors import UserError
from newsjury.formats.files.decoding import ZIP, refuse_swelling
from newsjury.formats.tables.grid import Grid
from newsjury.formats.tables.layout import (
    HEADER_WITHIN_ROWS,
    Line,
    body_of,
    find_header,
    is_empty,
    joined,
)
from newsjury.formats.values.cells import as_text

OLD_EXCEL = b"\xd0\xcf\x11\xe0"
MAX_CELLS = 50_000_000

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]{0,99}?\br="([A-Z]{1,3})(\d{1,9})"[^<>/]{0,99}>')


def is_workbook(data: bytes) -> bool:
    return data.startswith(OLD_EXCEL) or (
        data.startswith(ZIP) and (b"xl/workbook" in data or b"opendocument.spreadsheet" in data)
    )


def sheets(data: bytes) -> dict[str, Grid]:
    """The visible sheets that hold anything, by name."""
    try:
        if data.startswith(ZIP):
            _refuse_oversized(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        cells = {
            sheet.name: book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UserError(f"the workbook cannot be opened: {error}") from None
    grids = {
        name: _grid([Line(number, row) for number, row in enumerate(rows, 1)])
        for name, rows in cells.items()
    }
    return {name: grid for name, grid in grids.items() if grid.columns}


def _refuse_oversized(data: bytes) -> None:
    """A sheet is read as one full rectangle, so a single far cell could take all memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        refuse_swelling(len(data), sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            cells = _FILLED_CELL.findall(archive.read(name)) if "worksheets/" in name else []
            rows = max((int(row) for _, row in cells), default=0)
            columns = max(map(_column_number, {letters for letters, _ in cells}), default=0)
            if rows * columns > MAX_CELLS:
                raise UserError(
                    f"a sheet spans {rows:,} rows and {columns:,} columns, over the limit of "
                    f"{MAX_CELLS:,} cells; delete what lies outside the table"
                )


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - ord("A") + 1, letters, 0)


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
