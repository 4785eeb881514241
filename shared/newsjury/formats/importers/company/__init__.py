"""What companies report: statements, ratios and filings."""

from newsjury.formats.importers.base import Importer
from newsjury.formats.importers.company import statements

IMPORTERS = (
    Importer("financial statements", statements.is_by_row, statements.read_by_row),
    Importer("financial statements", statements.is_by_column, statements.read_by_column),
)
