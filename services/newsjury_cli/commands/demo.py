"""`newsjury demo`."""

from typing import Annotated

import typer

from newsjury_cli import options

Port = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=0, max=65_535, help="The dashboard's port: 8080 by default, 0 for any."
    ),
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open the dashboard.")]


def demo(
    port: Port = None, no_browser: NoBrowser = False, output_format: options.Format = "table"
) -> None:
    """Run everything in one process on a synthetic market. Needs no servers."""
    from contextlib import suppress

    with suppress(KeyboardInterrupt):
        from newsjury_cli.dashboard import run_demo

        run_demo(port, browser=not no_browser, output_format=output_format)
