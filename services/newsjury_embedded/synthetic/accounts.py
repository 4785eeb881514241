"""Quarterly results, with the report dates and dividends that go with them."""

import datetime as dt
import random
from collections.abc import Iterator

from newsjury.events.facts.base import Fact
from newsjury.events.facts.company import Quarter, ReportDate
from newsjury.events.facts.prices import Dividend
from newsjury.market.calendars import currency, next_session, session_close
from newsjury_embedded.synthetic.companies import BANKS, InventedCompany
from newsjury_embedded.synthetic.prices import Ohlcv

EARLIER_YEARS = 2
"""Years of accounts before the first bar, so that every session has eight past quarters."""
NOTICE = dt.timedelta(days=28)
"""How long ahead a report's date and a dividend are announced."""


def account_facts(company: InventedCompany, prices: Ohlcv, rng: random.Random) -> Iterator[Fact]:
    """Sized so that the last close is an ordinary multiple of earnings, or of sales at a loss."""
    quality, ticker = company.character.quality, company.ticker
    margin, growth = 0.10 + 0.14 * quality, 0.06 + 0.20 * quality
    shares = round(float(prices.volume.mean()) * 150, -6)
    last = prices.sessions[-1].date
    yearly_earnings = shares * float(prices.close[-1]) / rng.uniform(15, 24)
    last_revenue = yearly_earnings / max(margin, 0.05) / 4
    equity = yearly_earnings / (0.12 + 0.10 * quality)
    payout = rng.uniform(0.3, 0.5) if margin > 0.03 else 0.0
    delay = dt.timedelta(days=rng.randint(18, 44))
    for period_end in _quarter_ends(prices.sessions[0].date.year - EARLIER_YEARS, last):
        years_ago = (last - period_end).days / 365
        size = (1 + growth) ** -years_ago
        revenue = last_revenue * size * rng.uniform(0.98, 1.02)
        income = revenue * (margin - 0.01 * quality * years_ago + rng.uniform(-0.004, 0.004))
        reported = next_session(ticker, period_end + delay)
        known_at = session_close(ticker, reported) + dt.timedelta(minutes=30)
        paid = payout * max(income, 0)
        yield ReportDate(**company.stamp(known_at - NOTICE), date=reported)
        yield Quarter(
            **company.stamp(known_at),
            period_end=period_end,
            currency=currency(ticker),
            revenue=round(revenue),
            operating_income=round(income + 0.03 * revenue),
            net_income=round(income),
            operating_cash_flow=round(income + 0.04 * revenue),
            free_cash_flow=round(0.9 * income),
            dividends_paid=round(paid),
            equity=round(equity * size),
            total_debt=round(equity * size * (1.1 - quality) ** 2 / 1.5),
            deposits=round(6 * equity * size) if company.business is BANKS else None,
            shares=shares,
            shares_as_of=period_end,
        )
        if amount := round(paid / shares, 2):
            ex_date = next_session(ticker, reported + NOTICE)
            yield Dividend(**company.stamp(known_at), date=ex_date, amount=amount)


def _quarter_ends(first_year: int, last: dt.date) -> Iterator[dt.date]:
    for year in range(first_year, last.year + 1):
        for month, day in ((3, 31), (6, 30), (9, 30), (12, 31)):
            yield dt.date(year, month, day)
