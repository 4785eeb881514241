"""How time per item changes with ten times the items or tickers, and whether memory levels off.

    python -m benchmarks.scaling [--items 300] [--tickers 50]

Generated news goes through the whole pipeline at a hundred stories a day, over generated data for
every agent. The cases take turns in one process, so that all meet the same noise. Times are CPU
time, and a missed target ends with status 1.
"""

import argparse
import dataclasses
import datetime as dt
import gc
import sys
import time
from collections import deque

from newsjury.market.watchlist import replacement
from newsjury.runtime.settings import Settings
from newsjury_embedded.replay import Decided, Replay
from newsjury_embedded.synthetic import dated_news, generate_market

END = dt.datetime(2024, 12, 13, tzinfo=dt.UTC)
STORIES_A_DAY = 100
WARM_UP = 100
TURNS = 20
MAX_GROWTH = 1.3
MAX_MEMORY_GROWTH = 1.05
STORY_MEMORY = 1_000
"""Stories kept in memory: far under the default, so that old ones are evicted within the run."""


class Case:
    def __init__(self, items: int, loaded: int, in_the_news: int) -> None:
        market = generate_market(END, loaded)
        self._pipeline = Replay(Settings(story_memory=STORY_MEMORY), market.facts())
        market = dataclasses.replace(market, companies=market.companies[:in_the_news])
        self._pipeline.load(replacement((), market.tickers))
        start = END - dt.timedelta(days=(WARM_UP + items) / STORIES_A_DAY)
        self._news = deque(dated_news(market, WARM_UP + items, start))
        self._assessed: set[tuple[str, dt.date]] = set()
        self._process(WARM_UP)
        self._assessed_before = len(self._assessed)
        self._per_turn = items // TURNS
        self.seconds, self.items, self.cards = 0.0, 0, 0

    def take_turn(self) -> None:
        start = time.process_time()
        self.cards += self._process(self._per_turn)
        self.seconds += time.process_time() - start
        self.items += self._per_turn

    @property
    def milliseconds_each(self) -> float:
        return 1_000 * self.seconds / self.items

    @property
    def firsts_each(self) -> float:
        """Per item, the cards that are their ticker's first since a new bar and reuse nothing."""
        return (len(self._assessed) - self._assessed_before) / self.items

    def _process(self, count: int) -> int:
        """Returns the number of cards."""
        stories = (self._news.popleft() for _ in range(count))
        outcomes = (self._pipeline.process(news, news.published_at or END) for news in stories)
        cards = 0
        for signal in (each.signal for each in outcomes if isinstance(each, Decided)):
            cards += len(signal.cards)
            self._assessed.update((c.ticker, c.prices.date) for c in signal.cards if c.prices)
        return cards


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--items", type=int, default=300)
    parser.add_argument("--tickers", type=int, default=50)
    arguments = parser.parse_args()
    items, tickers = max(TURNS, arguments.items), arguments.tickers
    gc.disable()  # Else one case would pay for a pass over the tables of all.
    base = Case(items, tickers, tickers)
    cases = {
        f"{items:,} items, {tickers:,} tickers": base,
        "ten times the items": Case(10 * items, tickers, tickers),
        "ten times the tickers loaded": Case(items, 10 * tickers, tickers),
        "ten times the tickers, all in the news": Case(items, 10 * tickers, 10 * tickers),
    }
    gc.freeze()
    gc.enable()
    blocks = []
    for _ in range(TURNS):
        for case in cases.values():
            case.take_turn()
        blocks.append(sys.getallocatedblocks())
    ratios = [case.milliseconds_each / base.milliseconds_each for case in cases.values()]
    for (name, case), ratio in zip(cases.items(), ratios, strict=True):
        print(
            f"{name}: {case.milliseconds_each:.1f} ms and {case.cards / case.items:.1f} cards "
            f"an item ({case.firsts_each:.1f} the first of a session), "
            f"{ratio:.2f}x (target {MAX_GROWTH})"
        )
    growth = blocks[-1] / blocks[TURNS // 2]
    print(f"objects in memory, at the end against halfway: {growth:.3f}x")
    return int(max(ratios) > MAX_GROWTH or growth > MAX_MEMORY_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
