"""The Sectors API's corporate actions and listing performance.

Neither reply says when anything in it was announced, so `known_at` assumes the shortest notice that
Indonesian rules allow. A row that does give the day is known from then.
"""

import datetime as dt
from collections.abc import Iterator
from itertools import chain

from newsjury.events.facts.base import Fact
from newsjury.events.facts.prices import Dividend, Ipo, Meeting
from newsjury.formats.files.source import Source
from newsjury.formats.importers.base import Importer, file_ticker
from newsjury.formats.importers.prices.actions import AMOUNT, DATE, PAID, announced_at, split_in
from newsjury.formats.tables.table import Row, Table
from newsjury.market.calendars import day_end, next_session, session_close, session_open

MEETING_NOTICE = dt.timedelta(days=21)
DIVIDEND_NOTICE = dt.timedelta(days=5)
DECIDED_AT_A_MEETING = dt.timedelta(days=30)
"""A dividend must be paid this soon after the meeting that declares it."""
UNREAD_ACTIONS = ("right_issue", "bonus", "warrant")
RETURN_DAYS = (7, 30, 90, 365)


def _read_actions(source: Source) -> Iterator[Fact]:
    ticker, actions = file_ticker(source.json["symbol"], "JK"), source.json["corporate_actions"]

    def listed(name: str) -> Table:
        members = actions.get(name) or []
        return source.records(members if isinstance(members, list) else [members])

    def meeting(row: Row) -> Meeting:
        date = row.need_date(("agm_date", "date"))
        known_at = announced_at(row, ticker, day_end(ticker, date - MEETING_NOTICE))
        return Meeting(subject=ticker, source=source.name, known_at=known_at, date=date)

    def dividend(row: Row) -> Dividend:
        date = row.need_date(DATE)
        met = [each.date for each in meetings if date - DECIDED_AT_A_MEETING <= each.date < date]
        declared = max(met, default=date - DIVIDEND_NOTICE)
        return Dividend(
            subject=ticker,
            source=source.name,
            known_at=announced_at(row, ticker, day_end(ticker, declared)),
            date=date,
            amount=row.need_number((*AMOUNT, "amount")),
            currency="IDR",
            pay_date=row.date(PAID),
            as_paid=False,
        )

    meetings = list(source.each(listed("agm"), meeting))
    yield from meetings
    yield from source.each(chain(listed("dividend"), listed("upcoming_dividend")), dividend)
    yield from source.each(listed("stock_split"), lambda row: split_in(row, ticker, source))
    if unread := [name for name in UNREAD_ACTIONS if actions.get(name)]:
        source.notice(f"{' and '.join(unread)} are not read, and prices are not adjusted for them")


def _read_listing(source: Source) -> Iterator[Fact]:
    ticker = file_ticker(source.json["symbol"], "JK")

    def versions(row: Row) -> list[Ipo]:
        date = row.date("listing_date") or next_session(ticker, row.need_date("distribution_date"))
        offered = row.date("offering_start_date")
        ipo = Ipo(
            subject=ticker,
            source=source.name,
            known_at=day_end(ticker, offered) if offered else session_open(ticker, date),
            date=date,
            offer_price=row.number("offering_price") or None,
        )
        changes = {days: row.number(f"chg_{days}d") for days in RETURN_DAYS}
        return [ipo, *(_after(ipo, days, c) for days, c in changes.items() if c is not None)]

    return chain.from_iterable(source.each(source.records([source.json]), versions))


def _after(ipo: Ipo, days: int, change: float) -> Ipo:
    session = next_session(ipo.subject, ipo.date + dt.timedelta(days=days - 1))
    return Ipo(
        **ipo.model_dump(include={"subject", "source", "date", "offer_price"}),
        known_at=session_close(ipo.subject, session),
        return_days=days,
        return_pct=round(100 * change, 4),
    )


def _has_actions(source: Source) -> bool:
    return source.has_fields("symbol") and isinstance(source.json.get("corporate_actions"), dict)


IMPORTERS = (
    Importer("Sectors corporate actions", _has_actions, _read_actions),
    Importer(
        "Sectors listing performance",
        lambda source: source.has_fields("symbol", "chg_7d", "listing_date"),
        _read_listing,
    ),
)
