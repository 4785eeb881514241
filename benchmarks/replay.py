"""How many rows of real news `replay` takes in a second of CPU, with and without a watchlist.

    python -m benchmarks.replay DATA_FOLDER

It times the whole command on a year of headlines, and ends with status 1 if the target is missed.
"""

import argparse
import sys
from pathlib import Path

from benchmarks.real_news import WATCH, news_folder, timed
from newsjury.formats.files.report import Report
from newsjury.formats.loading import read_news
from newsjury.formats.values.options import ReadOptions

MIN_ROWS_PER_SECOND = 300
CASES = {"nine watched companies": (WATCH,), "no watchlist": ()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    rows = sum(1 for _ in read_news([news_folder(folder)], ReadOptions(), Report()))
    rates = []
    for name, options in CASES.items():
        seconds = timed("replay", folder, *options)
        rates.append(rows / seconds)
        print(
            f"{name}: {rows:,} rows in {seconds:.0f} s of CPU, {rates[-1]:.0f} a second "
            f"(target {MIN_ROWS_PER_SECOND})",
            flush=True,
        )
    return int(min(rates) < MIN_ROWS_PER_SECOND)


if __name__ == "__main__":
    sys.exit(main())
