"""Made-up accounts and flows."""

import datetime as dt

from newsjury.events.facts.company import Quarter
from newsjury.events.facts.flows import BrokerFlow, InsiderTrade
from newsjury.governance.findings import quotable_findings
from newsjury.market.calendars import session_close
from tests.support.items import AS_OF
from tests.support.prices import LAST_SESSION, utc

STOCK = "ZBNK.JK"
LAST_QUARTER = dt.date(2024, 6, 28)


def broker_flow(broker, net, ticker=STOCK, end=LAST_SESSION, start=None):
    return BrokerFlow(
        subject=ticker,
        source="brokers",
        known_at=session_close(ticker, end),
        broker=broker,
        start=start or end,
        end=end,
        net_idr=net,
    )


def insider_trade(code, shares, **fields):
    defaults = {"subject": "ACME", "source": "insiders", "insider": "Roe Sam", "price": 40}
    dates = {"known_at": utc("2024-10-14T21:00"), "date": dt.date(2024, 10, 11)}
    return InsiderTrade(**defaults | dates | fields, code=code, shares=shares, currency="USD")


def make_quarters(ticker="ACME", count=8, **figures):
    """Oldest first. A figure is a number, or a function of the quarter's place."""
    defaults = {"revenue": 1000e6, "net_income": 100e6, "equity": 3000e6, "currency": "USD"}
    ends = [LAST_QUARTER - dt.timedelta(weeks=13 * back) for back in reversed(range(count))]
    return [
        Quarter(
            subject=ticker,
            source="accounts",
            known_at=utc(f"{end + dt.timedelta(days=30)}T21:00"),
            period_end=end,
            **{name: f(at) if callable(f) else f for name, f in (defaults | figures).items()},
        )
        for at, end in enumerate(ends)
    ]


def is_quotable(assessment, as_of=AS_OF):
    """Whether a card may quote every finding: each is cited, and its figures are values."""
    return len(quotable_findings({"agent": assessment}, as_of)) == len(assessment.findings) > 0
