"""`newsjury topics`."""

from typing import Annotated

import typer

app = typer.Typer(help="Set up Kafka's topics.", no_args_is_help=True)


@app.command()
def create(
    wait: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, help="How long to wait for a broker.")
    ] = 0,
) -> None:
    """Create the topics that are missing, and check the others. Every service does so too."""
    from newsjury.runtime.event_log.topics import topic_specs
    from newsjury.runtime.service.context import Context
    from newsjury_cli.console import count_of, say
    from newsjury_cli.stack.connection import on_stack

    async def describe(context: Context) -> None:
        for spec in topic_specs(context.settings):
            partitions = await context.log.partitions(spec.name)
            say(f"{spec.name}: {count_of(len(partitions), 'partition')}")

    on_stack(describe, wait_seconds=wait)
