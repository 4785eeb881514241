"""The two streams: data on standard output; progress, warnings and counts on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from newsjury.text import printable

if TYPE_CHECKING:
    from rich.console import Console

PLAIN_PROGRESS_SECONDS = 5


class OutputClosedError(Exception):
    """The reader of standard output closed it, as `head` does. This is not a failure."""


@cache
def terminal() -> "Console":
    from rich.console import Console

    class Terminal(Console):
        def on_broken_pipe(self) -> None:
            """Rich would raise SystemExit, which tears an event loop down mid-step."""
            raise OutputClosedError

    return Terminal(highlight=False, markup=False, emoji=False)


def say(message: str) -> None:
    erase = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(erase + printable(message), file=sys.stderr, flush=True)


def write_line(line: bytes) -> None:
    try:
        sys.stdout.buffer.write(line + b"\n")
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise OutputClosedError from None


@contextmanager
def progress(doing: str) -> Iterator[Callable[[int, int], None]]:
    """Yields `update(done, total)`: a line that rewrites itself, or one every few seconds."""
    on_terminal = sys.stderr.isatty()
    interval = 0.1 if on_terminal else PLAIN_PROGRESS_SECONDS
    shown_at = time.monotonic()

    def update(done: int, total: int) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at >= interval:
            shown_at = time.monotonic()
            line = f"{doing}: {done:,} of {total:,}"
            print(f"\r\x1b[K{line}\r" if on_terminal else f"{line}\n", end="", file=sys.stderr)

    try:
        yield update
    finally:
        if on_terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def count_of(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"
