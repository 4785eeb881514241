"""Prints signals as a table or as JSON Lines."""

from collections.abc import Callable

from newsjury.events.signal import Signal
from newsjury_cli.console import terminal, write_line
from newsjury_cli.options import wants_table


def signal_printer(output_format: str | None) -> Callable[[Signal, bytes], None]:
    """The printer takes a signal and its bytes. A table's heading comes with its first row."""
    if not wants_table(output_format):
        return lambda _, value: write_line(value)
    from newsjury_cli.views.signals import signal_row

    is_first = True

    def print_row(signal: Signal, _: bytes) -> None:
        nonlocal is_first
        terminal().print(signal_row(signal, terminal().width, heading=is_first))
        is_first = False

    return print_row
