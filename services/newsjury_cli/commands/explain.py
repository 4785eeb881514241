"""`newsjury explain`."""

from pathlib import Path
from typing import Annotated

import typer


def explain(
    signal_id: Annotated[str, typer.Argument(metavar="ID", help="A signal's id, or a prefix.")],
    ticker: Annotated[
        str | None, typer.Option(metavar="SYMBOL", help="Only this company's card.")
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option("--input", help="Look in this output of `replay`, not in the running stack."),
    ] = None,
) -> None:
    """Trace a signal through its rules and agents to the data."""
    from newsjury_cli.console import terminal
    from newsjury_cli.stack.lookup import signal_in_file, signal_on_stack
    from newsjury_cli.views.explanation import explanation

    signal = signal_in_file(file, signal_id) if file else signal_on_stack(signal_id)
    terminal().print(explanation(signal, ticker))
