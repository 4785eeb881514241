"""Bars, corporate actions, halts, and the price replies of the Sectors API."""

from newsjury.formats.importers.prices import actions, bars, halts, idx_daily, sectors

IMPORTERS = (
    *sectors.IMPORTERS,
    idx_daily.IMPORTER,
    bars.IMPORTER,
    *actions.IMPORTERS,
    *halts.IMPORTERS,
)
