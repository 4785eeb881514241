"""When a company's figures became public, and whose they are."""

import datetime as dt

from newsjury.errors import UserError
from newsjury.events.facts.company import cik_subject
from newsjury.formats.files.source import Source
from newsjury.formats.tables.table import LAST_SECOND
from newsjury.formats.values.cells import shown
from newsjury.formats.values.zones import EASTERN

QUARTER_LAG = dt.timedelta(days=60)
YEAR_LAG = dt.timedelta(days=120)
"""How long after its end an undated period is taken to be known."""
EDGAR_OPENS = dt.time(6)


def end_of_day(date: dt.date, zone: dt.tzinfo = EASTERN) -> dt.datetime:
    """For a filing without a time. When the day ends in New York, it has ended further east too."""
    return dt.datetime.combine(date, LAST_SECOND, zone)


def assumed_known(period_end: dt.date, lag: dt.timedelta = QUARTER_LAG) -> dt.datetime:
    return end_of_day(period_end + lag, dt.UTC)


def filed_or_assumed(filed: dt.date, period_end: dt.date) -> dt.datetime:
    return end_of_day(filed) if filed > period_end else assumed_known(period_end)


def published_at(filed: dt.date, accepted: dt.datetime | None) -> dt.datetime:
    """What EDGAR accepts in the evening, it publishes on the next business day's morning."""
    if accepted is None:
        return end_of_day(filed)
    return max(accepted, dt.datetime.combine(filed, EDGAR_OPENS, EASTERN))


def filing_url(cik: int, accession: str, document: str = "") -> str | None:
    folder = f"https://www.sec.gov/Archives/edgar/data/{cik}/{accession.replace('-', '')}"
    return f"{folder}/{document}" if accession else None


def cik_of(value: object) -> int:
    digits = str(value).strip()
    if not (digits.isascii() and digits.isdigit() and len(digits) <= 10):
        raise UserError(f"cik: {shown(value)} is not an SEC filer's number")
    return int(digits)


def filer(source: Source, cik: int) -> str:
    """The ticker of the one filer that a file is about, or else a placeholder made of its CIK."""
    if source.options.ticker:
        return source.ticker()
    try:
        return source.directory.by_cik(cik) or source.ticker()
    except UserError:
        source.notice(
            f"no ticker is known for CIK {cik}; "
            "its rows are used once the SEC's ticker list is loaded, or pass --ticker"
        )
        return cik_subject(cik)
