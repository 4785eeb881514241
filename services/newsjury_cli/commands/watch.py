"""`newsjury watch`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from newsjury_cli import options

app = typer.Typer(help="Show or change the running stack's watchlist.", no_args_is_help=True)

Tickers = Annotated[list[str], typer.Argument(metavar="TICKER...", show_default=False)]


@app.command()
def add(tickers: Tickers) -> None:
    """Watch these tickers too."""
    _change(tickers, watched=True)


@app.command()
def remove(tickers: Tickers) -> None:
    """Stop watching these tickers."""
    _change(tickers, watched=False)


@app.command("list")
def list_tickers() -> None:
    """Print the watched tickers, one a line."""
    from newsjury.runtime.watchlist import get_watchlist
    from newsjury_cli.console import say, write_line
    from newsjury_cli.stack.connection import on_stack

    watched = on_stack(get_watchlist)
    for ticker in sorted(watched):
        write_line(ticker.encode())
    if not watched:
        say("The watchlist is empty, so every company in the directory is watched.")


def _change(words: Sequence[str], *, watched: bool) -> None:
    from newsjury.market.watchlist import parse_tickers
    from newsjury_cli.stack.connection import on_stack
    from newsjury_cli.stack.watching import change_watchlist

    with options.as_usage_error():
        tickers = parse_tickers(words)
    if not tickers:
        raise typer.BadParameter("name at least one ticker")
    on_stack(lambda context: change_watchlist(context, tickers, watched=watched))
