"""The demo's news. It only picks the companies; the real pipeline decides every signal."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from newsjury.events.news import NewsItem
from newsjury_embedded.synthetic import Market, stories
from newsjury_embedded.synthetic.companies import InventedCompany
from newsjury_embedded.synthetic.headlines import OUTLETS

OPENING_SECONDS = 3.0
LATER_SECONDS = 6.0
PAST_STORIES = 40
"""How many of the market's stories are backfilled as history. The live script skips them."""


class ScriptedStory(NamedTuple):
    news: NewsItem
    pause: float
    """Seconds until the next story."""


def script(market: Market) -> Iterator[ScriptedStory]:
    """An opening that meets each of the governance rules, then ordinary news without end."""
    for number, headline in enumerate(_opening(market.companies)):
        source = OUTLETS[number % len(OUTLETS)]
        news = NewsItem(headline=headline, source=source, metadata={"synthetic": True})
        yield ScriptedStory(news, OPENING_SECONDS)
    for news in islice(stories(market), PAST_STORIES, None):
        yield ScriptedStory(news, LATER_SECONDS)


def _opening(companies: tuple[InventedCompany, ...]) -> list[str]:
    listed_in_jakarta = [each for each in companies if each.in_jakarta]
    leader = max(companies, key=lambda each: each.character.trend + each.character.quality)
    # A rising chart on failing accounts, and good accounts that the brokers are selling.
    weak_accounts = max(companies, key=lambda each: each.character.trend - each.character.quality)
    sold = max(listed_in_jakarta, key=lambda each: each.character.quality - each.character.flows)
    bought = max(listed_in_jakarta, key=lambda each: each.character.quality + each.character.flows)
    laggard = min(companies, key=lambda each: each.character.trend)
    halted = next(each for each in companies if each.character.halted)
    return [
        f"{leader.name} beats Q3 estimates as revenue rises 24% to $6.1 billion",
        f"{sold.name} announces $1.2 billion share buyback",
        f"{weak_accounts.name} wins $420 million contract for its {weak_accounts.business.product}",
        f"Trading in {halted.name} halted pending an announcement",
        f"Q3 revenue at {leader.name} tops estimates, rising 24% to $6.1 billion",
        "Central bank cuts interest rates by 25 basis points to 3.5%",
        f"Imaginary Securities upgrades {bought.name} to buy, raises price target by 18%",
        f"Government imposes export controls on {laggard.name}, effective immediately",
    ]
