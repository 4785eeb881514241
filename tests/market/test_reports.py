import datetime as dt

from newsjury.events.facts.company import ReportDate
from newsjury.market.fundamentals.quarters import accounts
from newsjury.market.fundamentals.reports import next_report
from tests.support.company import LAST_QUARTER, make_quarters
from tests.support.items import AS_OF
from tests.support.prices import view_of


def test_the_next_report_is_estimated_a_year_after_its_like():
    found = next_report(view_of(make_quarters()), "ACME")
    assert (found.date, found.estimated) == (dt.date(2024, 10, 27), True)


def test_an_announced_date_replaces_the_estimate():
    date = dt.date(2024, 11, 5)
    announced = ReportDate(subject="ACME", source="calendar", known_at=AS_OF, date=date)
    assert next_report(view_of([*make_quarters(), announced]), "ACME")[:2] == (date, False)


def test_a_period_that_a_vendor_rounded_to_the_months_end_is_the_same_period():
    own = make_quarters()
    changes = {"source": "vendor", "period_end": LAST_QUARTER + dt.timedelta(2), "total_debt": 5.0}
    books = accounts(view_of([*own, own[-1].model_copy(update=changes)]), "ACME")
    assert (len(books.periods), books.last.total_debt, len(books.sources)) == (8, 5, 2)


def test_twelve_months_with_a_quarter_missing_have_no_sum():
    quarters = make_quarters()
    assert accounts(view_of(quarters), "ACME").trailing("revenue") == 4000e6
    del quarters[-2]
    assert accounts(view_of(quarters), "ACME").trailing("revenue") is None
