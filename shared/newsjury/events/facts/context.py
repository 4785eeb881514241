"""Context for the news: macro series, social posts and archived stories."""

import datetime as dt
from typing import Any, Literal

from pydantic import Field

from newsjury.events.facts.base import Fact


class MacroValue(Fact):
    """One value of an economic series, known from its release. The subject is the series' id.

    FRED's ids are kept as they are: DGS10, DGS2, T10Y2Y, VIXCLS, FEDFUNDS, CPIAUCSL, UNRATE.
    """

    kind = "macro"
    key_fields = ("date",)

    date: dt.date
    """The first day of the period that the value describes."""
    value: float


class SocialPost(Fact):
    """A post that mentions the subject, known from when it was posted.

    A post about three tickers is three facts with one `id`. Votes and replies are left out,
    because an export shows their later totals.
    """

    kind = "social_posts"
    key_fields = ("platform", "id")

    platform: str
    """`stocktwits`, `reddit`, `youtube` or any other lower-case name."""
    id: str
    text: str = ""
    """The start of the post, as plain text."""
    sentiment: Literal["bullish", "bearish"] | None = None
    """The author's own label. A post without one is not neutral."""
    author: str | None = None
    url: str | None = None


class Article(Fact):
    """An archived story about the subject, known from when it was published."""

    kind = "articles"

    headline: str = Field(min_length=1)
    text: str = ""
    """The start of the body, as plain text."""
    url: str | None = None
    category: Literal["news", "filing", "policy"] = "news"

    def identity(self) -> tuple[Any, ...]:
        return (self.url or self.headline,)
