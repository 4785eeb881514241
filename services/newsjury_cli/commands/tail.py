"""`newsjury tail`."""

from typing import Annotated

import typer

from newsjury_cli import options


def tail(
    from_start: Annotated[
        bool, typer.Option("--from-start", help="Begin with the oldest signal that is kept.")
    ] = False,
    idle_exit: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", min=0, help="End after this long without a signal."),
    ] = None,
    output_format: options.Format = None,
) -> None:
    """Print signals as they come, each once."""
    from contextlib import suppress

    from newsjury.runtime.service.context import Context
    from newsjury.runtime.signals import follow_signals
    from newsjury_cli.stack.connection import on_stack
    from newsjury_cli.views.printing import signal_printer

    show = signal_printer(output_format)

    async def follow(context: Context) -> None:
        log, topic = context.log, context.topics.signals
        async with follow_signals(log, topic, from_start=from_start, idle=idle_exit) as signals:
            async for signal, value in signals:
                show(signal, value)

    with suppress(KeyboardInterrupt):
        on_stack(follow)
