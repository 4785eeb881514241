"""Nasdaq's feed of trading halts and the NYSE's table of them."""

import datetime as dt
from collections.abc import Iterator
from itertools import chain

from newsjury.events.facts.base import Fact
from newsjury.events.facts.prices import Halt
from newsjury.formats.files.source import Source
from newsjury.formats.importers.base import TICKER, Importer, ticker_of
from newsjury.formats.tables.table import Names, Row, Table
from newsjury.formats.values.cells import BadValue
from newsjury.formats.values.dates import parse_moment
from newsjury.formats.values.zones import EASTERN

NASDAQ = "{http://www.nasdaqtrader.com/}"
RESUMED_ON = ("resume date", "resumption date")
RESUMED_AT = ("nyse resume time", "resume time", "resumption trade time")

VOLATILITY_PAUSE = "volatility pause"
REASONS = {
    "T1": "news pending",
    "T2": "news released",
    "T3": "news released",
    "T5": VOLATILITY_PAUSE,
    "T6": "extraordinary market activity",
    "T12": "the exchange has asked for more information",
    "H4": "listing rules not met",
    "H9": "filings overdue",
    "H10": "suspended by the SEC",
    "H11": "regulatory concern",
    "M": VOLATILITY_PAUSE,
    "LUDP": VOLATILITY_PAUSE,
    "LUDS": VOLATILITY_PAUSE,
    "LULD PAUSE": VOLATILITY_PAUSE,
}


def _read_table(source: Source, table: Table) -> Iterator[Fact]:
    return chain.from_iterable(source.each(table, lambda row: _versions(row, source)))


def _versions(row: Row, source: Source) -> list[Halt]:
    """The halt as it was known when it began and, if it has ended, as known then."""
    began = _eastern(row, "halt date", "halt time")
    written = row.text(("reason", "reason code", "reason codes")) or ""
    reason = REASONS.get(written.upper(), written)
    halt = Halt(
        subject=ticker_of(row.need_text(TICKER)),
        source=source.name,
        known_at=began,
        halted_at=began,
        reason=reason,
        pause=reason == VOLATILITY_PAUSE,
    )
    if not (row.date(RESUMED_ON) and row.text(RESUMED_AT)):
        return [halt]
    ended = _eastern(row, RESUMED_ON, RESUMED_AT)
    if ended < began:
        raise BadValue("trading resumes before it is halted")
    return [halt, halt.model_copy(update={"known_at": ended, "resumed_at": ended})]


def _eastern(row: Row, date: Names, time: Names) -> dt.datetime:
    moment = parse_moment(f"{row.need_date(date)} {row.need_text(time)}")
    if not isinstance(moment, dt.datetime):
        raise BadValue(f"{row.table.column(time)}: not a time of day")
    return moment.replace(tzinfo=moment.tzinfo or EASTERN).astimezone(dt.UTC)


def _feed_items(source: Source) -> list[dict[str, object]]:
    """Only Nasdaq's own fields: an item's `pubDate` is always midnight."""
    items = () if source.xml is None else source.xml.iterfind(f".//item[{NASDAQ}HaltDate]")
    return [
        {
            field.tag.removeprefix(NASDAQ): _iso(field.text or "")
            for field in item
            if field.tag.startswith(NASDAQ)
        }
        for item in items
    ]


def _iso(text: str) -> str:
    """The feed always puts the month first, even when no date in it shows that."""
    parts = text.strip().split("/")
    return f"{parts[2]}-{parts[0]}-{parts[1]}" if len(parts) == 3 else text


IMPORTERS = (
    Importer(
        "Nasdaq trading halts",
        lambda source: bool(_feed_items(source)),
        lambda source: _read_table(source, source.records(_feed_items(source))),
    ),
    Importer(
        "trading halts",
        lambda source: source.table.has("halt date", "halt time", TICKER),
        lambda source: _read_table(source, source.table),
    ),
)
