"""Who buys and sells: brokers, foreign investors and insiders."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from newsjury.events.base import Time
from newsjury.events.facts.base import ALWAYS_KNOWN, Fact
from newsjury.events.facts.company import Amount, Currency, Dated, Day, Size

BrokerOrigin = Literal["domestic", "foreign"]


class ForeignFlow(Dated):
    """Foreign purchases less sales in one session, known from its close."""

    kind = "foreign_flows"

    net_shares: Amount | None = None
    net_idr: Amount | None = None
    volume: Size | None = None
    """All shares traded that session, on the basis of `net_shares`."""
    close: Size | None = None
    """That session's unadjusted close, which turns `net_shares` into money."""

    @model_validator(mode="after")
    def _has_a_flow(self) -> Self:
        if self.net_shares is None and self.net_idr is None:
            raise ValueError("a foreign flow needs net_shares or net_idr")
        return self

    def identity(self) -> tuple[Any, ...]:
        return (self.date, self.net_idr is not None)


class Broker(Fact):
    """What one source says about a member of the exchange. The subject is its code."""

    kind = "brokers"

    known_at: Time = ALWAYS_KNOWN
    name: str | None = None
    origin: BrokerOrigin | None = None
    cohort: str | None = None
    """Whom it mainly serves: `institutional`, `retail` or `mixed`."""


class BrokerFlow(Fact):
    """One broker's trading in the subject from `start` to `end`, both included."""

    kind = "broker_flows"
    key_fields = ("end", "start", "broker")

    broker: str = Field(min_length=1, max_length=20)
    start: Day
    end: Day
    net_idr: Amount
    buy_idr: Size | None = None
    sell_idr: Size | None = None
    origin: BrokerOrigin | None = None

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.start > self.end:
            raise ValueError(f"the window starts on {self.start}, after its end on {self.end}")
        return self


class Ownership(Dated):
    """How the registered shares divide between local and foreign holders."""

    kind = "ownership"

    foreign_pct: float = Field(ge=0, le=100)
    shareholders: int | None = Field(default=None, ge=0)


class InsiderTrade(Dated):
    """A change in an insider's holding, known from its filing."""

    kind = "insider_trades"

    insider: str
    role: str = ""
    code: str = Field(pattern=r"^[A-Z]$")
    """As on the SEC's Form 4. Only `P` (purchase) and `S` (sale) are open-market trades."""
    shares: Size
    price: Size | None = None
    currency: Currency | None = None
    shares_after: Size | None = None
    url: str | None = None

    def identity(self) -> tuple[Any, ...]:
        """Holds no accession number, so that a trade read from a table and a form counts once."""
        return (self.date, self.insider.casefold(), self.code, self.shares, self.shares_after or 0)
