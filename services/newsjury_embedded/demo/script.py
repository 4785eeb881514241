"""The demo's news. It only chooses whom to write about: every outcome is the pipeline's own."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from newsjury.events.news import NewsItem
from newsjury_embedded.synthetic import InventedCompany, Market, stories
from newsjury_embedded.synthetic.headlines import OUTLETS

OPENING_SECONDS = 3.0
LATER_SECONDS = 6.0
PAST_STORIES = 40
"""This many of the market's stories are told as its past, and so not again."""


class Cue(NamedTuple):
    news: NewsItem
    pause: float
    """Seconds until the next."""


def script(market: Market) -> Iterator[Cue]:
    """An opening that meets each of the governance rules, then ordinary news without end."""
    for number, headline in enumerate(_opening(market.companies)):
        source = OUTLETS[number % len(OUTLETS)]
        news = NewsItem(headline=headline, source=source, metadata={"synthetic": True})
        yield Cue(news, OPENING_SECONDS)
    yield from (Cue(news, LATER_SECONDS) for news in islice(stories(market), PAST_STORIES, None))


def _opening(companies: tuple[InventedCompany, ...]) -> list[str]:
    listed_in_jakarta = [each for each in companies if each.in_jakarta]
    leader = max(companies, key=lambda each: each.character.trend + each.character.quality)
    # A rising chart on failing accounts, and good accounts that the brokers are selling.
    hollow = max(companies, key=lambda each: each.character.trend - each.character.quality)
    sold = max(listed_in_jakarta, key=lambda each: each.character.quality - each.character.flows)
    bought = max(listed_in_jakarta, key=lambda each: each.character.quality + each.character.flows)
    laggard = min(companies, key=lambda each: each.character.trend)
    halted = next(each for each in companies if each.character.halted)
    return [
        f"{leader.name} beats Q3 estimates as revenue rises 24% to $6.1 billion",
        f"{sold.name} announces $1.2 billion share buyback",
        f"{hollow.name} wins $420 million contract for its {hollow.business.product}",
        f"Trading in {halted.name} halted pending an announcement",
        f"Q3 revenue at {leader.name} tops estimates, rising 24% to $6.1 billion",
        "Central bank cuts interest rates by 25 basis points to 3.5%",
        f"Imaginary Securities upgrades {bought.name} to buy, raises price target by 18%",
        f"Government imposes export controls on {laggard.name}, effective immediately",
    ]
