"""When an economic figure came out. FRED dates it at the start of the period it describes."""

import datetime as dt
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from newsjury.formats.values.zones import EASTERN


class Schedule(NamedTuple):
    months: int
    """The length of the period in months; 0 where the date is the period's last day."""
    days: int
    """Days from the period's last day to the release, erring on the late side."""


DAILY, WEEKLY = Schedule(0, 7), Schedule(0, 14)
MONTHLY, QUARTERLY, YEARLY = Schedule(1, 45), Schedule(3, 90), Schedule(12, 300)

SCHEDULES = {
    r"VIXCLS|SP500|DJIA|NASDAQCOM|DFEDTAR[UL]": Schedule(0, 0),
    r"DGS\d+(?:MO)?|DFII\d+|T10Y(?:2Y|3M|IE)|T5YIE|DFF|EFFR|SOFR|BAML\w+": Schedule(0, 1),
    r"DEX[A-Z]{4}|DTWEXBGS|DCOIL\w+": Schedule(0, 9),
    r"ICSA": Schedule(0, 5),
    r"FEDFUNDS": Schedule(1, 4),
    r"UNRATE|PAYEMS|U6RATE|CIVPART": Schedule(1, 12),
    r"CPIAUC(?:SL|NS)|CPILFESL|PPIACO|PPIFIS|RSAFS|INDPRO": Schedule(1, 20),
    r"PCEPI|PCEPILFE": Schedule(1, 32),
    r"GDP|GDPC1|A191RL1Q225SBEA": Schedule(3, 31),
}
KNOWN_BY = dt.time(17, tzinfo=EASTERN)


def known_schedule(series: str) -> Schedule | None:
    """A suffix such as `_PC1` names a transformation, which comes out with its series."""
    name = series.upper().partition("_")[0]
    return next((s for pattern, s in SCHEDULES.items() if re.fullmatch(pattern, name)), None)


def schedule_for(series: str, dates: Sequence[dt.date]) -> Schedule:
    """FRED can also average a series over longer periods, so the spacing of dates counts too."""
    by_dates = _by_spacing(sorted(set(dates)))
    known = known_schedule(series)
    if known is None:
        return by_dates
    return known._replace(months=max(known.months, by_dates.months if dates[1:] else 0))


def released(date: dt.date, schedule: Schedule) -> dt.datetime:
    last_day = date + relativedelta(months=schedule.months, days=-1) if schedule.months else date
    day = last_day + dt.timedelta(schedule.days)
    while day.weekday() >= 5:
        day += dt.timedelta(1)
    return dt.datetime.combine(day, KNOWN_BY)


def _by_spacing(dates: Sequence[dt.date]) -> Schedule:
    if any(date.day != 1 for date in dates):
        gaps = [(later - earlier).days for earlier, later in pairwise(dates)]
        return DAILY if min(gaps, default=7) < 7 else WEEKLY
    months = {date.month for date in dates}
    return YEARLY if months == {1} else QUARTERLY if months <= {1, 4, 7, 10} else MONTHLY
