"""Which period a row of a statement table covers, and when it became known."""

import calendar
import datetime as dt
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

from newsjury.errors import UserError
from newsjury.formats.files.source import Source
from newsjury.formats.importers.company.publication import assumed_known, end_of_day, published_at
from newsjury.formats.tables.table import Row, Table
from newsjury.formats.values.cells import BadValue
from newsjury.formats.values.zones import EASTERN
from newsjury.market.fundamentals.quarters import SAME_PERIOD_DAYS, YEAR_DAYS

END = (
    *("period end", "period ending", "period ended", "period end date", "quarter end"),
    *("quarter ended", "quarter ending", "date", "fiscal date ending", "as of date", "end date"),
)
LABEL = ("period", "quarter", "period type")
FILED = ("filing date", "filling date", "filed", "date filed", "known at", "published")
RELEASED = ("report date", "reported", "release date", "earnings date", "announced")
ACCEPTED = "accepted date"

YEAR_LABELS = re.compile(r"fy ?\d{0,4}|12m|annual|year", re.IGNORECASE)
QUARTER_LABELS = re.compile(r"3m|.{0,8}q[1-4].{0,8}", re.IGNORECASE)
PARTIAL_LABELS = re.compile(r"ttm|ltm|ytd|[69]m|h[12]", re.IGNORECASE)
HALF_YEAR_DAYS = range(170, 200)

_CALENDAR_QUARTER = re.compile(
    r"(?P<year>\d{4})[ -]?q(?P<number>[1-4])|q(?P<number2>[1-4])[ /-]?(?P<year2>\d{4})",
    re.IGNORECASE,
)


def end_column(table: Table) -> str | None:
    """A data frame saves its dates under no name at all."""
    unnamed = table.columns[:1] in (("",), ("Unnamed: 0",))
    return table.column(END) or table.column(LABEL) or (table.columns[0] if unnamed else None)


def period_end(row: Row, column: str) -> dt.date:
    if not (label := _CALENDAR_QUARTER.fullmatch(row.text(column) or "")):
        return row.need_date(column)
    year, month = int(label["year"] or label["year2"]), 3 * int(label["number"] or label["number2"])
    return dt.date(year, month, calendar.monthrange(year, month)[1])


def labelled_as_year(row: Row) -> bool | None:
    """None where the row does not say."""
    label = row.text(LABEL) or ""
    if PARTIAL_LABELS.fullmatch(label):
        raise BadValue(f"the period {label} is neither a quarter nor a fiscal year")
    if YEAR_LABELS.fullmatch(label):
        return True
    return False if QUARTER_LABELS.fullmatch(label) else None


def spaced_as_years(rows: Iterable[Row], column: str) -> bool:
    """Whether unlabelled rows are years, going by the shortest gap between their dates."""
    ends = set()
    for row in rows:
        with suppress(ValueError):
            if labelled_as_year(row) is None:
                ends.add(period_end(row, column))
    gaps = [(later - earlier).days for earlier, later in pairwise(sorted(ends))]
    shortest = min((gap for gap in gaps if gap > SAME_PERIOD_DAYS), default=0)
    if shortest in HALF_YEAR_DAYS and len(gaps) > 1:
        raise UserError(
            "its periods are six months apart, and only quarters and years are read; "
            "if they are quarters, say so in a period column, as in Q2"
        )
    return shortest >= YEAR_DAYS.start


def release_date(row: Row, end: dt.date) -> dt.date | None:
    """Vendors fill an unknown date with the period's end, so such a date says nothing."""
    date = row.date(RELEASED)
    return date if date and date > end else None


def known_at(source: Source, row: Row, end: dt.date, lag: dt.timedelta) -> dt.datetime:
    released = release_date(row, end)
    dated_by = FILED if row.table.has(FILED) else RELEASED
    filed = row.date(dated_by)
    if filed is None or filed <= end:
        source.notice(
            f"a period with no filing date after its end counts as known {lag.days} days later"
        )
        assumed = assumed_known(end, lag)
        return max(assumed, end_of_day(released)) if released else assumed
    accepted = row.time(ACCEPTED, EASTERN)
    if accepted and row.has_time_of_day(ACCEPTED) and abs(accepted.date() - filed).days <= 4:
        return published_at(filed, accepted)
    return row.need_time(dated_by) if row.has_time_of_day(dated_by) else end_of_day(filed)
