"""Refuses a file whose reading takes too much memory, before the process aborts or is killed.

Catching `MemoryError` is not enough: native libraries abort when an allocation fails, and a cgroup
kills the process. So memory is also measured on a timer. That needs Linux and the main thread.
"""

import mmap
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from newsjury.errors import UserError

MB = 2**20
BASE_BYTES = 256 * MB
BYTES_PER_FILE_BYTE = 300
"""A table of daily bars takes about 80. Tables in which each short cell is a fact take more."""
RESERVE_BYTES = 64 * MB
"""More than is allocated between two measurements."""
CHECK_EVERY_CPU_SECONDS = 0.01


def memory_limit(file_bytes: int) -> int:
    """How many bytes of memory the reading of a file of this size may take."""
    return BASE_BYTES + BYTES_PER_FILE_BYTE * file_bytes


def parsing_bytes(data: bytes) -> int:
    """About what it takes to decode and split the data, which no timer can interrupt."""
    return 6 * len(data) + 32 * sum(map(data.count, b",;\t|\r\n[{"))


def over_limit(limit: int) -> UserError:
    return UserError(
        f"reading it takes more than the limit of {limit // MB:,} MB of memory for a file of its "
        "size; look for cells far outside the table, or for huge numbers of empty rows or columns"
    )


def free_and_cap() -> tuple[int, int]:
    """The bytes that this process can still take, and the cap on its memory that decides that."""
    if sys.platform != "linux":
        return sys.maxsize, sys.maxsize
    import resource

    mapped, resident, _, _, _, data, _ = _bytes_in_use()
    caps = [(_physical_cap(), resident)]
    for kind, used in ((resource.RLIMIT_AS, mapped), (resource.RLIMIT_DATA, data)):
        caps.append((resource.getrlimit(kind)[0], used))
    return min((cap - used - RESERVE_BYTES, cap) for cap, used in caps if cap > 0)


@contextmanager
def memory_guard(limit: int = sys.maxsize, expected: int = 0) -> Iterator[None]:
    """Raises `UserError` once the block takes over `limit` bytes or nears the process's cap.

    A block that is `expected` to take that much is refused before it starts.
    """

    def check(more: int = 0) -> None:
        too_much = _bytes_in_use()[1] - resident + more > limit
        if too_much or free_and_cap()[0] < more:
            signal.setitimer(signal.ITIMER_PROF, 0)
            raise over_limit(limit) if too_much else MemoryError

    try:
        with ExitStack() as undo:
            if sys.platform == "linux" and threading.current_thread() is threading.main_thread():
                resident = _bytes_in_use()[1]
                check(expected)
                signal.signal(signal.SIGPROF, lambda *_: check())
                undo.callback(signal.setitimer, signal.ITIMER_PROF, 0)
                signal.setitimer(signal.ITIMER_PROF, *[CHECK_EVERY_CPU_SECONDS] * 2)
            yield
    except MemoryError:
        raise UserError(
            f"reading it takes more than the limit of {free_and_cap()[1] // MB:,} MB on this "
            "process's memory; split it into smaller files, or allow more memory"
        ) from None


def _bytes_in_use() -> list[int]:
    return [int(pages) * mmap.PAGESIZE for pages in Path("/proc/self/statm").read_bytes().split()]


@cache
def _physical_cap(root: Path = Path("/")) -> int:
    """The machine's memory, or the lowest limit of this process's cgroup and those above it."""
    caps = [os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE]
    groups = root / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else ():
        _, controller, path = line.split(":", 2)
        name = "memory.limit_in_bytes" if controller else "memory.max"  # Version 1, version 2.
        for group in (Path(path), *Path(path).parents):
            with suppress(OSError, ValueError):  # No such file, or it says "max".
                caps.append(
                    int(Path(f"{root}/sys/fs/cgroup/{controller}{group}/{name}").read_text())
                )
    return min(caps)
