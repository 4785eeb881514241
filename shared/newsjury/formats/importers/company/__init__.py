"""What companies report: statements, ratios and filings."""

from newsjury.formats.importers.base import Importer
from newsjury.formats.importers.company import sectors_api, yahoo_ratios
from newsjury.formats.importers.company.sec import companyfacts, submissions
from newsjury.formats.importers.company.statements import layouts

IMPORTERS = (
    Importer("SEC companyfacts", companyfacts.recognises, companyfacts.read),
    Importer("SEC submissions", submissions.recognises, submissions.read),
    *sectors_api.IMPORTERS,
    yahoo_ratios.IMPORTER,
    Importer("financial statements", layouts.is_by_row, layouts.read_by_row),
    Importer("financial statements", layouts.is_by_column, layouts.read_by_column),
)
