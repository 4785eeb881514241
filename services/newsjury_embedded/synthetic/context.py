"""Social posts and macro series."""

import datetime as dt
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from newsjury.events.facts.context import MacroValue, SocialPost
from newsjury_embedded.synthetic.companies import SOURCE, InventedCompany
from newsjury_embedded.synthetic.prices import Session

PLATFORMS = ("stocktwits", "stocktwits", "reddit", "youtube")
POSTS_A_DAY = 2
SURGE_TREND = 0.8
SURGE = 6
"""On the last day, a stock whose trend reaches SURGE_TREND gets this many times more posts."""
POSTS = {
    "bullish": ("adding more ${ticker} here", "${ticker} looks ready to break out"),
    "bearish": ("sold my ${ticker}, this keeps falling", "${ticker} looks weak to me"),
}


class Series(NamedTuple):
    start: float
    drift: float
    noise: float
    monthly: bool = False


MACRO_SERIES = {
    "DGS10": Series(4.2, 0, 0.02),
    "DGS2": Series(3.9, 0, 0.02),
    "VIXCLS": Series(16, 0, 0.2),
    "FEDFUNDS": Series(4.5, -0.03, 0.02, monthly=True),
    "CPIAUCSL": Series(300, 0.65, 0.15, monthly=True),
    "UNRATE": Series(4.1, 0, 0.04, monthly=True),
}
MONTHLY_RELEASE = dt.timedelta(days=43)
"""A monthly value is released this long after the first day of its month."""


def social_posts(
    company: InventedCompany, end: dt.datetime, days: int, rng: random.Random
) -> Iterator[SocialPost]:
    trend = company.character.trend
    for day in range(days):
        surge = SURGE if day == 0 and abs(trend) >= SURGE_TREND else 1
        for number in range(POSTS_A_DAY * surge):
            bullish = rng.random() < 0.55 + 0.35 * trend
            text = rng.choice(POSTS["bullish" if bullish else "bearish"])
            yield SocialPost(
                **company.stamp(end - dt.timedelta(days=day, seconds=rng.randrange(86_400))),
                platform=rng.choice(PLATFORMS),
                id=f"{company.ticker}-{day}-{number}",
                text=text.format(ticker=company.ticker),
                sentiment="bullish" if bullish else "bearish",
                author=f"synthetic_{rng.randrange(1000)}",
            )


def macro_values(sessions: Sequence[Session], rng: random.Random) -> Iterator[MacroValue]:
    years = range(sessions[0].date.year - 2, sessions[-1].date.year + 1)
    firsts = [
        dt.datetime(year, month, 1, tzinfo=dt.UTC) for year in years for month in range(1, 13)
    ]
    months = [Session(first.date(), first + MONTHLY_RELEASE) for first in firsts]
    for name, series in MACRO_SERIES.items():
        value = series.start
        for date, known_at in months if series.monthly else sessions:
            value = abs(value + rng.gauss(series.drift, series.noise))
            yield MacroValue(
                subject=name, source=SOURCE, known_at=known_at, date=date, value=round(value, 2)
            )
