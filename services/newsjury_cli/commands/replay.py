"""`newsjury replay`."""

from newsjury_cli import options


def replay(
    news: options.NewsPaths,
    data: options.Data = None,
    watch: options.Watch = None,
    since: options.Since = None,
    until: options.Until = None,
    profile: options.Profile = None,
    output_format: options.Format = None,
    ticker: options.Ticker = None,
    timezone: options.Timezone = None,
    date_order: options.DateOrder = None,
    decimal: options.Decimal = None,
    encoding: options.Encoding = None,
) -> None:
    """Print the signals for news files, in time order. Needs no servers."""
    from newsjury_cli.files import Files
    from newsjury_cli.moments import Window
    from newsjury_cli.printing import signal_printer
    from newsjury_cli.replaying import END_OF_TIME, chosen_settings, loaded_pipeline, replayed

    files = Files(ticker, timezone, date_order, decimal, encoding)
    window = Window.of(since, until, files.options)
    pipeline = loaded_pipeline(chosen_settings(watch, profile), files, data)
    stories = files.news(news, window, pipeline.table.view(END_OF_TIME))
    show = signal_printer(output_format)
    for decided in replayed(pipeline, stories):
        show(*decided)
    files.finish()
