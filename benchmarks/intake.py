"""Time and memory per item, while story memory fills and then turns over.

    python benchmarks/intake.py [ITEMS]

Every item is about one company and they come ten a second, the worst case for its indexes.
"""

import datetime as dt
import random
import resource
import sys
import time

from newsjury.events.item import Item
from newsjury.events.news import NewsItem
from newsjury.market.snapshots.table import SnapshotTable
from newsjury.reading.model.classifier import load_model
from newsjury_ingest.intake.admission import Intake

START = dt.datetime(2024, 1, 2, tzinfo=dt.UTC)
STEPS = 10
EVENTS = ("beats estimates", "cuts its outlook", "launches", "wins a contract for", "talks about")


def main(count: int) -> None:
    rng = random.Random(0)
    words = ["".join(rng.choices("bdfgklmnprstvz", k=6)) for _ in range(5_000)]
    intake = Intake(SnapshotTable(), load_model())
    step = count // STEPS
    print("items  issued  CPU ms each  peak MB")
    for done in range(0, step * STEPS, step):
        started, issued = time.process_time(), 0
        for number in range(done, done + step):
            news = NewsItem(
                headline=f"Intel {rng.choice(EVENTS)} {' '.join(rng.sample(words, 4))}",
                url=f"https://example.com/{number}",
                published_at=START + dt.timedelta(seconds=number / 10),
            )
            issued += isinstance(intake.admit(news, news.published_at or START), Item)
        each = 1_000 * (time.process_time() - started) / step
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1_024
        print(f"{done + step:>6} {issued:>6} {each:>10.2f} {peak:>10.0f}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
