"""Who buys and sells: brokers, foreign investors and insiders."""

from newsjury.formats.importers.flows import brokers, foreign, form4, insiders, stockbit

IMPORTERS = (
    form4.IMPORTER,
    stockbit.IMPORTER,
    *brokers.IMPORTERS,
    *foreign.IMPORTERS,
    *insiders.IMPORTERS,
)
