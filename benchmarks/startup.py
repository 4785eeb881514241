"""How fast the command starts, against a script that imports typer and defines one model.

    python benchmarks/startup.py [--rounds N]

Times are CPU time, which a busy machine distorts less than the clock, and each is the median of
rounds taken in turn. Byte code is cached, as after an installation. Fails if a target is missed.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

MAX_RATIO = 1.5

BASELINE = """
import typer
from pydantic import BaseModel

class Request(BaseModel):
    ticker: str
    score: float
"""
REQUEST = b"""{"ticker": "ACME", "agents": {
    "fundamental": {"score": 0.4, "confidence": 0.7},
    "technical": {"score": 0.55, "confidence": 0.8}
}}"""
NEWSJURY = str(Path(sys.executable).with_name("newsjury"))
COMMANDS = {
    "baseline": [sys.executable, "-c", BASELINE],
    "newsjury --help": [NEWSJURY, "--help"],
    "newsjury synthesize": [NEWSJURY, "synthesize"],
}


def cpu_ms(command: list[str], environment: dict[str, str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=REQUEST, stdout=subprocess.DEVNULL, env=environment, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=21)
    count = max(parser.parse_args().rounds, 1)
    with tempfile.TemporaryDirectory() as byte_code:
        environment = os.environ | {"PYTHONPYCACHEPREFIX": byte_code, "PYTHONDONTWRITEBYTECODE": ""}
        _compiling, *rounds = (
            {name: cpu_ms(command, environment) for name, command in COMMANDS.items()}
            for _ in range(count + 1)
        )
    medians = {name: statistics.median(each[name] for each in rounds) for name in COMMANDS}
    for name, median in medians.items():
        print(f"{name:<20} {median:5.0f} ms  {median / medians['baseline']:.2f}x")
    print(f"target: at most {MAX_RATIO}x")
    return int(max(medians.values()) > MAX_RATIO * medians["baseline"])


if __name__ == "__main__":
    sys.exit(main())
