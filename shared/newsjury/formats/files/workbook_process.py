"""A program that reads a workbook from standard input and writes its pickled rows.

calamine holds a sheet as one full rectangle, copies a shared string into each cell that uses it,
and aborts when memory runs out. So it runs in this process of its own, whose only argument is its
memory limit in bytes.
"""

import io
import pickle
import sys

from python_calamine import CalamineWorkbook, SheetVisibleEnum

if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv[1]),) * 2)
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    rows = {}
    for name in [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]:
        if (sheet := book.get_sheet_by_name(name)).start:
            margin = [""] * sheet.start[1]
            numbered = enumerate(sheet.iter_rows(), 1)
            rows[name] = [(n, [*margin, *row]) for n, row in numbered if row.count("") < len(row)]
    pickle.dump(rows, sys.stdout.buffer)
