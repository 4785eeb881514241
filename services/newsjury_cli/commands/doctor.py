"""`newsjury doctor`."""

import typer

from newsjury_cli import options


def doctor(
    data: options.Data = None,
    watch: options.Watch = None,
    as_of: options.AsOf = None,
    output_format: options.Format = None,
    ticker: options.Ticker = None,
    timezone: options.Timezone = None,
    date_order: options.DateOrder = None,
    decimal: options.Decimal = None,
    encoding: options.Encoding = None,
) -> None:
    """Check servers, topics, services and data. Exits with 0 once the stack is ready for news.

    With --data it needs no servers, and shows which agents have data in those files.
    """
    from newsjury.market.snapshots.table import SnapshotTable
    from newsjury.runtime.snapshots import read_table
    from newsjury_cli.inputs.files import Files
    from newsjury_cli.inputs.moments import as_of_or_now
    from newsjury_cli.inputs.settings import chosen_settings
    from newsjury_cli.stack.connection import on_stack
    from newsjury_cli.stack.diagnosis import print_checks, print_coverage

    files = Files(ticker, timezone, date_order, decimal, encoding)
    moment = as_of_or_now(as_of, files.options)
    settings, as_table = chosen_settings(watch, None), options.wants_table(output_format)
    if data:
        table, tickers = SnapshotTable(files.facts(data)), settings.watch
    elif print_checks(settings, as_table=as_table):
        table = on_stack(lambda context: read_table(context.log, context.topics))
        tickers = settings.watch if watch else ()
    else:
        raise typer.Exit(1)
    print_coverage(table, moment, settings, tickers, as_table=as_table)
    files.finish()
