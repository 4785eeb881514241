"""How much memory and time an agent process needs for a large universe of daily bars.

    python benchmarks/snapshots.py [--tickers 50 500 5000]

For each size, a fresh process applies encoded `snapshots` records, as it would from the topic,
and then answers reviews with every snapshot agent. Times are CPU time. The prices are random walks.
"""

import argparse
import datetime as dt
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import numpy as np

from newsjury.events.batch import Batch
from newsjury.events.facts.prices import Bar
from newsjury.events.item import Item, Subject
from newsjury.events.roster import ROSTER
from newsjury.market.calendars import next_session, session_close
from newsjury.market.snapshots import SnapshotTable
from newsjury_agents.answer import answer
from newsjury_agents.registry import load_agent

TWO_YEARS = 504
NEW_SESSIONS = 10
ITEMS = 40
MAX_MEGABYTES, MAX_READY_SECONDS, MAX_GROWTH = 500, 60, 1.5
ITEM_TIMES = ("new_ticker_ms", "same_ticker_ms", "new_session_ms", "bar_arrived_ms")


def sessions(count: int) -> list[dt.date]:
    days = [dt.date(2023, 1, 3)]
    while len(days) < count:
        days.append(next_session("", days[-1]))
    return days


def record(number: int, days: list[dt.date]) -> bytes:
    ticker, random = f"T{number}", np.random.default_rng(number)
    closes = (50 * np.exp(np.cumsum(random.normal(0, 0.02, len(days))))).tolist()
    volumes = random.lognormal(14, 0.4, len(days)).round().tolist()
    bars = [
        Bar(
            subject=ticker,
            source=f"{ticker}.csv",
            known_at=session_close(ticker, day),
            date=day,
            open=round(close * 0.995, 2),
            high=round(close * 1.01, 2),
            low=round(close * 0.99, 2),
            close=round(close, 2),
            volume=volume,
        )
        for day, close, volume in zip(days, closes, volumes, strict=True)
    ]
    return Batch(kind=Bar.kind, subject=ticker, rows=tuple(bars)).encode()


def lines(path: Path, count: int) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from (file.readline() for _ in range(count))


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return 1_000 * (time.process_time() - start)


def measure(path: Path, tickers: int) -> dict[str, float]:
    table = SnapshotTable()
    agents = {seat.agent_id: load_agent(seat) for seat in ROSTER if seat.role == "snapshot"}

    def review(number: int, day: dt.date) -> None:
        ticker = f"T{number}"
        as_of = session_close(ticker, day) + dt.timedelta(minutes=1)
        subjects = (Subject(ticker=ticker, name=ticker),)
        item = Item(
            id="i", story_id="s", as_of=as_of, kind="review", subjects=subjects, expected=ROSTER
        )
        results = {name: answer(name, agent, item, table) for name, agent in agents.items()}
        if results["technical"].status != "ok" or any(each.error for each in results.values()):
            sys.exit(f"The agents did not assess {ticker}: {results}")

    def apply(value: bytes) -> None:
        table.apply(Batch.model_validate_json(value))

    for value in lines(path, tickers):
        apply(value)
    days = sessions(TWO_YEARS + 1)
    first, *later = days[-NEW_SESSIONS - 2 : -1]
    review(0, first)
    ready_seconds = time.process_time()
    new_ticker = [milliseconds(review, number, first) for number in range(1, ITEMS)]
    same_ticker = [milliseconds(review, number, first) for number in range(1, ITEMS)]
    new_session = [milliseconds(review, 0, day) for day in later]
    bar_arrived = []
    for number in range(ITEMS):
        last = Batch.model_validate_json(record(number, days))
        apply(last.model_copy(update={"rows": last.rows[-1:]}).encode())
        bar_arrived.append(milliseconds(review, number, days[-1]))
    for number in range(tickers):  # Fills the cache, which counts toward the peak.
        review(number, days[-1])
    times = (new_ticker, same_ticker, new_session, bar_arrived)
    return {
        "tickers": tickers,
        "ready_seconds": round(ready_seconds, 1),
        "peak_megabytes": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024),
        **{name: round(median(each), 2) for name, each in zip(ITEM_TIMES, times, strict=True)},
    }


def misses(smallest: dict[str, float], largest: dict[str, float]) -> list[str]:
    limits: dict[str, float] = {"peak_megabytes": MAX_MEGABYTES, "ready_seconds": MAX_READY_SECONDS}
    limits |= {name: MAX_GROWTH * smallest[name] for name in ITEM_TIMES}
    return [
        f"{name} is {largest[name]:g}, over {limit:g}"
        for name, limit in limits.items()
        if largest[name] > limit
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tickers", type=int, nargs="+", default=[50, 500, 5_000])
    parser.add_argument("--records", type=Path, help="measure this process on these records")
    arguments = parser.parse_args()
    sizes = sorted(max(ITEMS, size) for size in arguments.tickers)
    if arguments.records:
        print(json.dumps(measure(arguments.records, sizes[-1])))
        return
    days, results = sessions(TWO_YEARS), []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "records.jsonl")
        with path.open("wb") as file:
            file.writelines(record(number, days) + b"\n" for number in range(sizes[-1]))
        for size in sizes:
            command = [sys.executable, __file__, "--records", str(path), "--tickers", str(size)]
            results.append(json.loads(subprocess.check_output(command)))
            print(json.dumps(results[-1]), flush=True)
    sys.exit("\n".join(misses(results[0], results[-1])) or None)


if __name__ == "__main__":
    main()
