"""The figures that a company is graded on, from its accounts or a vendor's ratios."""

from statistics import fmean
from typing import NamedTuple

from newsjury.events.facts.company import Ratios, Statement
from newsjury.market.fundamentals.quarters import Accounts

MAX_RATIO = 1e6
"""A larger ratio is dropped, because its divisor is as good as zero."""


class Change(NamedTuple):
    """A figure now, and a year earlier."""

    now: float
    before: float

    @property
    def pct(self) -> float | None:
        """None from a base of zero or a loss, where a percentage would mislead."""
        return percent(self.now - self.before, self.before)


class Metrics(NamedTuple):
    """None is unknown. Flows are sums over twelve months unless the name says `latest`."""

    roe_pct: float | None = None
    roe_year_ago_pct: float | None = None
    net_margin_pct: float | None = None
    latest_revenue: Change | None = None
    latest_earnings: Change | None = None
    revenue: Change | None = None
    earnings: Change | None = None
    debt_to_equity: float | None = None
    negative_equity: bool | None = None
    loss_making: bool | None = None
    pays_dividends: bool | None = None
    payout_pct: float | None = None
    cash_conversion_pct: float | None = None

    def filled_from(self, other: "Metrics") -> "Metrics":
        gaps = [name for name in self._fields if getattr(self, name) is None]
        return self._replace(**{name: getattr(other, name) for name in gaps})


def from_accounts(books: Accounts) -> Metrics:
    earned = _yearly(books, "net_income", books.last)
    trailing, paid = books.trailing("net_income"), books.trailing("dividends_paid")
    balance = books.newest("equity")
    equity = balance.equity if balance else None
    earlier = books.year_before(books.last)
    return Metrics(
        roe_pct=_roe(books, books.last),
        roe_year_ago_pct=_roe(books, earlier) if earlier else None,
        net_margin_pct=percent(earned, _yearly(books, "revenue", books.last)),
        latest_revenue=_change(books.last.revenue, earlier.revenue if earlier else None),
        latest_earnings=_change(books.last.net_income, earlier.net_income if earlier else None),
        revenue=_trailing_change(books, "revenue"),
        earnings=_trailing_change(books, "net_income"),
        debt_to_equity=ratio(balance.total_debt, equity) if balance else None,
        negative_equity=None if equity is None else equity <= 0,
        loss_making=None if earned is None else earned < 0,
        pays_dividends=None if paid is None else paid > 0,
        payout_pct=percent(paid, trailing),
        cash_conversion_pct=percent(books.trailing("operating_cash_flow"), trailing),
    )


def from_vendor(ratios: Ratios) -> Metrics:
    def indexed(growth_pct: float | None) -> Change | None:
        return None if growth_pct is None else Change(100 + growth_pct, 100)

    margin, gearing = ratios.net_margin_pct, ratios.debt_to_equity
    loss = None if margin is None else margin < 0
    return Metrics(
        roe_pct=ratios.roe_pct,
        net_margin_pct=margin,
        latest_revenue=indexed(ratios.revenue_growth_pct),
        latest_earnings=indexed(ratios.earnings_growth_pct),
        debt_to_equity=gearing if gearing is not None and gearing >= 0 else None,
        loss_making=loss,
        pays_dividends=None if ratios.payout_pct is None else ratios.payout_pct > 0,
        payout_pct=None if loss else ratios.payout_pct,
    )


def ratio(part: float | None, whole: float | None) -> float | None:
    if part is None or whole is None or whole <= 0 or abs(part) > whole * MAX_RATIO:
        return None
    return part / whole


def percent(part: float | None, whole: float | None) -> float | None:
    share = ratio(part, whole)
    return None if share is None else 100 * share


def _roe(books: Accounts, period: Statement) -> float | None:
    """A year's earnings over the mean of the equity at that year's two ends."""
    closing = period.equity
    if period is books.last and (balance := books.newest("equity")):
        closing = balance.equity
    if closing is None or closing <= 0:
        return None
    opening = books.year_before(period)
    ends = [closing, opening.equity] if opening and opening.equity else [closing]
    return percent(_yearly(books, "net_income", period), fmean(end for end in ends if end > 0))


def _yearly(books: Accounts, field: str, period: Statement) -> float | None:
    """Twelve months' sum. With a quarter missing, the known ones are scaled up to a year."""
    known = [getattr(each, field) for each in books.year_until(period)]
    figures = [figure for figure in known if figure is not None]
    return fmean(figures) * books.per_year if figures else None


def _trailing_change(books: Accounts, field: str) -> Change | None:
    earlier = books.year_before(books.last)
    return _change(books.trailing(field), books.trailing(field, earlier)) if earlier else None


def _change(now: float | None, before: float | None) -> Change | None:
    return None if now is None or before is None else Change(now, before)
