"""What processes have used."""

import re
from collections.abc import Mapping
from pathlib import Path

import psutil

from newsjury_cli.servers.process import Child


def cpu_seconds(children: Mapping[str, Child]) -> dict[str, float]:
    return {name: sum(_process(child).cpu_times()[:2]) for name, child in children.items()}


def peak_bytes(child: Child) -> int:
    """The most that was ever resident, where Linux says so. Elsewhere, what is resident now."""
    process = _process(child)
    status = Path(f"/proc/{process.pid}/status")
    if status.exists() and (peak := re.search(r"VmHWM:\s*(\d+) kB", status.read_text())):
        return int(peak[1]) * 1024
    return process.memory_info().rss


def disk_bytes(folder: Path) -> int:
    """Of the broker's records, without its indexes."""
    return sum(segment.stat().st_size for segment in folder.glob("kafka/topics/*/*.log"))


def _process(child: Child) -> psutil.Process:
    assert child.process, f"{child.name} was never started"
    return psutil.Process(child.process.pid)
