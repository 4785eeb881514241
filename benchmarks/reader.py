"""How many headlines a second `newsjury read` answers on one core, linking included.

    python benchmarks/reader.py NEWS... [--data PATH]... [--count 3000]

NEWS is any news file or folder that `newsjury replay` takes. Each distinct headline is read once.
Times are the command's CPU time; start-up is measured on a single line and reported apart.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
from pathlib import Path

from newsjury_cli.inputs.files import Files
from newsjury_cli.inputs.moments import Window

GOAL = 500


def distinct_headlines(paths: list[Path], count: int) -> list[str]:
    headlines = sorted({news.headline for news in Files().news(paths, Window(), keep_undated=True)})
    return random.Random(0).sample(headlines, min(count, len(headlines)))


def cpu_seconds(headlines: list[str], data: list[Path]) -> float:
    command = [sys.executable, "-m", "newsjury_cli", "read", *(f"--data={path}" for path in data)]
    lines = "".join(json.dumps({"headline": headline}) + "\n" for headline in headlines)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    answers = subprocess.check_output(command, input=lines.encode()).splitlines()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if sum("error" not in json.loads(answer) for answer in answers) != len(headlines):
        sys.exit("Not every headline was read.")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("news", type=Path, nargs="+")
    parser.add_argument("--data", type=Path, action="append", default=[], help="company lists")
    parser.add_argument("--count", type=int, default=3_000)
    arguments = parser.parse_args()
    headlines = distinct_headlines(arguments.news, arguments.count)
    if len(headlines) < GOAL:
        sys.exit(f"A steady figure needs {GOAL} distinct headlines; there are {len(headlines)}.")
    start_up = cpu_seconds(headlines[:1], arguments.data)
    rate = (len(headlines) - 1) / (cpu_seconds(headlines, arguments.data) - start_up)
    figures = {"headlines": len(headlines), "start_up_seconds": round(start_up, 1)}
    print(json.dumps({**figures, "per_second": round(rate)}))
    if rate < GOAL:
        sys.exit(f"{rate:.0f} headlines a second is under {GOAL}")


if __name__ == "__main__":
    main()
