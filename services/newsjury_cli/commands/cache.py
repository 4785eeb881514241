"""`newsjury cache`."""

import typer

app = typer.Typer(help="Manage the Redis cache.", no_args_is_help=True)


@app.command()
def rebuild() -> None:
    """Empty the cache and fill it again from Kafka."""
    from newsjury.runtime.service.context import Context, together
    from newsjury_cli.console import progress, say
    from newsjury_cli.stack.connection import on_stack
    from newsjury_synthesizer.cache.signals import write_cache

    async def stop_when_full(context: Context) -> None:
        partitions = await context.log.partitions(context.topics.signals)
        starts, ends = await context.log.starts(partitions), await context.log.ends(partitions)
        total = sum(ends[p] - starts[p] for p in partitions)
        with progress("Caching signals") as update:
            while context.running:
                stored = await context.cache.offsets(partitions)
                left = sum(max(ends[p] - max(stored[p], starts[p]), 0) for p in partitions)
                update(total - left, total)
                if not left:
                    context.stop.set()
                await context.sleep(0.1)
        say(f"The cache is rebuilt from {total:,} records of {context.topics.signals}.")

    async def refill(context: Context) -> None:
        await context.cache.clear()
        await together(write_cache(context), stop_when_full(context))

    on_stack(refill)
