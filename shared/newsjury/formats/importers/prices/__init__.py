"""Bars, corporate actions, halts, and the price replies of the Sectors API."""

from newsjury.formats.importers.prices import actions, bars, halts, idx_daily
from newsjury.formats.importers.prices.sectors_api import tables

IMPORTERS = (
    *tables.IMPORTERS,
    idx_daily.IMPORTER,
    bars.IMPORTER,
    *actions.IMPORTERS,
    *halts.IMPORTERS,
)
