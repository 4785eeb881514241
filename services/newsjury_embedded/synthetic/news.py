"""A stream of invented news about an invented market. No story foretells a price."""

import datetime as dt
import random
from collections import deque
from collections.abc import Iterator

from newsjury.events.news import NewsItem
from newsjury_embedded.synthetic.headlines import (
    CITIES,
    COPIES,
    COPY_SHARE,
    GENRES,
    MONTHS,
    OUTLETS,
    Genre,
)
from newsjury_embedded.synthetic.market import Market

COPIED_FROM_LAST = 10


def stories(market: Market, *, copies: bool = True) -> Iterator[NewsItem]:
    """Endless and undated. `metadata` holds `synthetic: true` and the story's `genre`."""
    dice = market.dice("news")
    shares = [genre.share for genre in GENRES.values()]
    events: deque[str] = deque(maxlen=COPIED_FROM_LAST)
    while True:
        if copies and events and dice.random() < COPY_SHARE / 100:
            genre, headline = "copy", dice.choice(COPIES).format(dice.choice(events))
        else:
            genre = dice.choices(list(GENRES), shares)[0]
            headline = _headline(market, GENRES[genre], dice)
            if genre != "noise":
                events.append(headline)
        yield NewsItem(
            headline=headline,
            source=dice.choice(OUTLETS),
            metadata={"synthetic": True, "genre": genre},
        )


def dated_news(market: Market, count: int, start: dt.datetime) -> list[NewsItem]:
    """The first `count` stories, published at random from `start` to the market's end, in order."""
    dice, span = market.dice("news times"), int((market.end - start).total_seconds())
    seconds = sorted(dice.randrange(span) for _ in range(count))
    return [
        story.model_copy(update={"published_at": start + dt.timedelta(seconds=second)})
        for second, story in zip(seconds, stories(market), strict=False)
    ]


def _headline(market: Market, genre: Genre, dice: random.Random) -> str:
    company = dice.choice(market.companies)
    others = [each for each in market.companies if each is not company] or [company]
    is_good = not genre.bad or dice.random() < 0.5 + 0.35 * company.character.quality
    return dice.choice(genre.good if is_good else genre.bad).format(
        name=company.name,
        short=company.name.split()[0],
        other=dice.choice(others).name,
        product=company.business.product,
        city=dice.choice(CITIES),
        month=dice.choice(MONTHS),
        quarter=dice.randint(1, 4),
        few=dice.randint(3, 9),
        many=dice.randint(10, 20),
        hundreds=dice.randint(120, 480),
        amount=f"{dice.uniform(1.5, 6):.1f}",
    )
