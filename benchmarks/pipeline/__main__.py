"""Latency and backlog of the whole pipeline, against the same processes doing no work.

It starts its own Kafka and Redis, and exits with status 1 if a target is missed.
docs/performance.md gives the method.
"""

import argparse
import asyncio
import sys
from pathlib import Path

from pydantic import BaseModel
from pydantic_core import to_json

from benchmarks.pipeline import figures, report
from benchmarks.pipeline.stack import FLOOR, PRODUCT
from benchmarks.pipeline.trials import Load, measure_recovery, measure_speed
from newsjury.errors import UserError
from newsjury.events.roster import ROSTER
from newsjury_cli.console import say

Outcome = tuple[dict[str, BaseModel], list[figures.Target]]


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.pipeline", description=__doc__)
    for option, default, meaning in (
        ("--tickers", 500, "companies in the market"),
        ("--warm-up", 2_000, "stories sent before anything is timed"),
        ("--rate", 20, "stories a second in the steady load"),
        ("--seconds", 45, "length of the steady load"),
        ("--backlog", 10_000, "stories sent at once"),
    ):
        text = f"{meaning} ({default:,})"
        parser.add_argument(option, type=_positive, default=default, metavar="N", help=text)
    parser.add_argument(
        "--dead-agent",
        choices=[spec.agent_id for spec in ROSTER],
        metavar="AGENT",
        help="instead: kill this agent under the steady load, and time the recovery",
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures here")
    arguments = parser.parse_args()
    if arguments.json and not arguments.json.parent.is_dir():
        parser.error(f"argument --json: there is no folder {arguments.json.parent}")
    return arguments


def _speed(load: Load) -> Outcome:
    say("The floor")
    floor = asyncio.run(measure_speed(FLOOR, load))
    say("The pipeline")
    pipeline = asyncio.run(measure_speed(PRODUCT, load))
    print(report.speed_report(pipeline, floor))
    return {"pipeline": pipeline, "floor": floor}, figures.speed_targets(pipeline, floor)


def _dead_agent(agent: str, load: Load) -> Outcome:
    say("The pipeline")
    recovery = asyncio.run(measure_recovery(agent, load))
    print(report.recovery_report(recovery))
    return {"dead_agent": recovery}, figures.recovery_targets(recovery)


def main() -> int:
    arguments = _arguments()
    load, agent = Load.model_validate(vars(arguments)), arguments.dead_agent
    try:
        measured, targets = _dead_agent(agent, load) if agent else _speed(load)
        print(f"\n{report.target_report(targets)}")
        if arguments.json:
            arguments.json.write_bytes(to_json({"load": load} | measured, indent=2) + b"\n")
    except (UserError, OSError) as error:
        say(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return int(not all(target.met for target in targets))


if __name__ == "__main__":
    sys.exit(main())
