"""`newsjury doctor`."""

from newsjury_cli import options


def doctor(
    data: options.Data = None,
    watch: options.Watch = None,
    output_format: options.Format = None,
) -> None:
    """Check servers, topics, services and data. Exits with 0 once the stack is ready for news."""
    import asyncio

    import typer
    from pydantic_core import to_json

    from newsjury.runtime.settings import load_settings
    from newsjury_cli.checks import check_stack
    from newsjury_cli.console import terminal, write_line
    from newsjury_cli.views.plain_table import plain_table

    checks = asyncio.run(check_stack(load_settings()))
    if options.wants_table(output_format):
        terminal().print(plain_table(("Check", "Status", "Detail"), checks))
    else:
        for check in checks:
            write_line(to_json(check._asdict()))
    raise typer.Exit(any(check.status == "failed" for check in checks))
