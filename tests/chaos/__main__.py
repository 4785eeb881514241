"""`make chaos`: a long, seeded run of every kind of fault. Exits with 1 if a promise is broken."""

import argparse
import asyncio
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random

from newsjury_cli.stack.services import SERVICES
from tests.chaos import faults
from tests.chaos.audit import longest_stall
from tests.chaos.run import Fault, run_chaos

OUTAGE = "all brokers away for a minute"


def plan_of(count, random):
    """Every kind of fault at least once, then more of those that hit the pipeline's core."""
    common = {
        "a broker killed": faults.kill_broker,
        "Redis stopped": faults.stop_redis,
        "Redis flushed": faults.flush_redis,
        "poison records": faults.poison,
    }
    once = {
        "rolling restart of the brokers": faults.roll_brokers,
        OUTAGE: partial(faults.lose_all_brokers, 60),
    }
    plan = [Fault(*each) for each in (faults.service_faults(SERVICES) | common | once).items()]
    plan.append(Fault("an agent dead for three minutes", partial(faults.lose_agent, 180), True))
    core = faults.service_faults(["ingest", "agents", "synthesizer", "alerts", "ledger"]) | common
    plan += [Fault(*each) for each in random.choices(list(core.items()), k=count - len(plan))]
    random.shuffle(plan)
    return plan


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--rate", type=float, default=10, help="stories a second")
    parser.add_argument("--spacing", type=float, default=3, help="most seconds between faults")
    options = parser.parse_args()
    random, folder = Random(options.seed), Path(tempfile.mkdtemp(prefix="newsjury-chaos-"))
    print(f"Logs and topics are in {folder}")
    plan = plan_of(options.faults, random)
    run = run_chaos(folder, SERVICES, plan, random, rate=options.rate, spacing=options.spacing)
    outcome = asyncio.run(run)
    outages = [(start, end) for name, start, end in outcome.spans if name == OUTAGE]
    figures = {
        **dict(sorted(Counter(fault.name for fault in plan).items())),
        **outcome.counts,
        "longest stall, s": round(longest_stall(outcome.waits), 1),
        "longest stall with a broker up, s": round(longest_stall(outcome.waits, outages), 1),
    }
    for name, value in figures.items():
        print(f"{value:>8}  {name}")
    print("\n".join(outcome.problems) or "Every promise held.")
    return bool(outcome.problems)


if __name__ == "__main__":
    sys.exit(main())
