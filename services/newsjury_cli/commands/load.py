"""`newsjury load`."""

from pathlib import Path
from typing import Annotated

import typer

from newsjury_cli import options


def load(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Files or folders of market data.")
    ],
    dry_run: options.DryRun = False,
    ticker: options.Ticker = None,
    timezone: options.Timezone = None,
    date_order: options.DateOrder = None,
    decimal: options.Decimal = None,
    encoding: options.Encoding = None,
) -> None:
    """Send market data to the running stack. Loading a file twice changes nothing.

    News files given here only fill the archive of past stories. Use `publish` to get signals.
    """
    from pydantic_core import to_json

    from newsjury.formats.importers.plain import plain_row
    from newsjury_cli.console import count_of, say, write_line
    from newsjury_cli.inputs.files import Files

    files = Files(ticker, timezone, date_order, decimal, encoding, name_each=True)
    facts = files.facts_with_price_notices(paths)
    if dry_run:
        for fact in facts:
            write_line(to_json(plain_row(fact)))
    else:
        from newsjury.runtime.snapshots import publish_facts
        from newsjury_cli.stack.connection import on_stack

        on_stack(lambda context: publish_facts(context.log, context.topics, facts))
    rows = count_of(sum(each.rows for each in files.report.loaded), "row")
    done = "Read" if dry_run else "Loaded"
    say(f"{done} {rows} from {count_of(len(files.report.loaded), 'file')}.")
    files.finish()
