"""What an importer is. A whole one:

DATE, AMOUNT = ("ex date", "date"), ("dividend", "amount")

def read(source: Source) -> Iterator[Fact]:
    ticker = source.ticker()

    def dividend(row: Row) -> Dividend:
        return Dividend(
            subject=ticker,
            source=source.name,
            known_at=row.need_time("declared", end_of_day=True),
            date=row.need_date(DATE),
            amount=row.need_number(AMOUNT),
        )

    return source.each(source.table, dividend)

IMPORTERS = (Importer("dividends", lambda source: source.table.has(DATE, AMOUNT), read),)

To test one: `list(read(Source("ACME.csv", b"...")))`, then look at `source.report.skipped`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from newsjury.events.facts.base import Fact
from newsjury.formats.files.source import Source


@dataclass(frozen=True)
class Importer:
    name: str
    """The format's name in messages."""
    recognises: Callable[[Source], bool]
    """Called for every file, so it should check only the layout, and be specific."""
    read: Callable[[Source], Iterable[Fact]]
    """Raises `UserError` to refuse the file, of which nothing is then used."""
