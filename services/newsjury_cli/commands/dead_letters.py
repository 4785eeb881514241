"""`newsjury dead-letters`."""

from typing import Annotated

import typer

from newsjury_cli import options

app = typer.Typer(help="See and resend the records that could not be used.", no_args_is_help=True)

SHOWN_BYTES = 80


@app.command("list")
def list_letters(
    everything: Annotated[
        bool, typer.Option("--all", help="Include dead letters that were already retried.")
    ] = False,
    output_format: options.Format = None,
) -> None:
    """Print the dead letters, oldest first."""
    from newsjury.runtime.dead_letters import read_letters
    from newsjury.runtime.service.context import Context
    from newsjury_cli.console import count_of, say, terminal, write_line
    from newsjury_cli.stack.connection import on_stack
    from newsjury_cli.views.plain_table import plain_table

    as_table = options.wants_table(output_format)

    async def print_all(context: Context) -> None:
        rows = []
        async for _, letter in read_letters(context, retried_too=everything):
            origin = letter.origin
            start = letter.value[:SHOWN_BYTES].decode(errors="replace")
            where = f"{origin.topic}/{origin.partition}@{origin.offset}"
            rows.append((f"{origin.recorded_at:%Y-%m-%d %H:%M}", where, letter.reason, start))
            if not as_table:
                write_line(letter.encode())
        if as_table and rows:
            terminal().print(plain_table(("Time (UTC)", "Origin", "Reason", "Record"), rows))
        say(f"{count_of(len(rows), 'dead letter')}.")

    on_stack(print_all)


@app.command()
def retry() -> None:
    """Send each dead letter back to its topic, once. What fails again gets a new letter."""
    from newsjury.runtime.dead_letters import retry_letters
    from newsjury_cli.console import count_of, say
    from newsjury_cli.stack.connection import on_stack

    sent, left = on_stack(retry_letters)
    for cause in left:
        say(cause)
    say(f"Resent {count_of(sent, 'record')}.")
    raise typer.Exit(bool(left))
