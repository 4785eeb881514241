"""What companies report: statements, ratios and filings."""

from newsjury.formats.importers.base import Importer
from newsjury.formats.importers.company import (
    sec_facts,
    sec_submissions,
    sectors,
    statements,
    yahoo_ratios,
)

IMPORTERS = (
    Importer("SEC companyfacts", sec_facts.recognises, sec_facts.read),
    Importer("SEC submissions", sec_submissions.recognises, sec_submissions.read),
    *sectors.IMPORTERS,
    Importer("yfinance ratios", yahoo_ratios.recognises, yahoo_ratios.read),
    Importer("financial statements", statements.is_by_row, statements.read_by_row),
    Importer("financial statements", statements.is_by_column, statements.read_by_column),
)
