"""`newsjury alerts`."""

from typing import Annotated

import typer

app = typer.Typer(help="Check where alerts go.", no_args_is_help=True)


@app.command("test")
def send_a_sample(
    destinations: Annotated[
        list[str] | None,
        typer.Argument(metavar="[DESTINATION]...", help="Destinations to test. All by default."),
    ] = None,
) -> None:
    """Send a sample alert to each destination, once. Needs no servers."""
    import asyncio

    from newsjury_alerts.sample import send_sample
    from newsjury_cli.console import say
    from newsjury_cli.inputs.settings import checked_settings

    causes = asyncio.run(send_sample(checked_settings(), destinations or ()))
    for name, cause in causes.items():
        say(f"{name}: failed: {cause}" if cause else f"{name}: delivered")
    raise typer.Exit(any(causes.values()))
