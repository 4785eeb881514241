"""Dates and times as given in options."""

import datetime as dt
from typing import NamedTuple

from newsjury.errors import UserError
from newsjury.formats.values.dates import orders_that_fit, parse_moment
from newsjury.formats.values.options import ReadOptions
from newsjury_cli.options import as_usage_error

END_OF_DAY = dt.time(23, 59, 59)


class Window(NamedTuple):
    since: dt.datetime | None = None
    until: dt.datetime | None = None
    """The end of the window, which is not part of it."""

    @classmethod
    def of(cls, since: str | None, until: str | None, options: ReadOptions) -> "Window":
        start = moment(since, "--since", options) if since else None
        end = moment(until, "--until", options) if until else None
        with as_usage_error("--until"):
            if start and end and end <= start:
                raise UserError("it is exclusive, so it must lie after --since")
        return cls(start, end)

    def holds(self, time: dt.datetime) -> bool:
        return (not self.since or self.since <= time) and (not self.until or time < self.until)


def as_of_or_now(text: str | None, options: ReadOptions, *, live: bool = False) -> dt.datetime:
    """A bare date means its end. A `live` stack refuses the future, so there today means now."""
    now = dt.datetime.now(dt.UTC)
    if not text:
        return now
    end = moment(text, "--as-of", options, END_OF_DAY)
    return now if live and moment(text, "--as-of", options) <= now < end else end


def moment(
    text: str, option: str, options: ReadOptions, time_of_day: dt.time = dt.time.min
) -> dt.datetime:
    """The time that an option gives, in UTC. A bare date takes `time_of_day`."""
    with as_usage_error(option):
        orders = [options.date_order] if options.date_order else orders_that_fit(text)
        try:
            readings = {parse_moment(text, order) for order in orders or ("mdy",)}
        except ValueError as error:
            raise UserError(f"{error}; write 2024-10-15 or 2024-10-15T15:20:00Z") from None
        value = readings.pop()
        if value is None or readings:
            raise UserError(f"{text!r} is ambiguous; write it with the year first, as 2024-10-15")
    if not isinstance(value, dt.datetime):
        value = dt.datetime.combine(value, time_of_day)
    if value.tzinfo is None:
        value = value.replace(tzinfo=options.zone or dt.UTC)
    return value.astimezone(dt.UTC)
