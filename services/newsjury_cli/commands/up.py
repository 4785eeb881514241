"""`newsjury up`."""

from typing import Annotated

import typer

from newsjury_cli import options


def up(
    watch: options.Watch = None,
    no_feeds: Annotated[
        bool, typer.Option("--no-feeds", help="Fetch nothing from the internet.")
    ] = False,
) -> None:
    """Start Kafka, Redis and every service on this machine. Ctrl-C stops them."""
    from newsjury.market.watchlist import parse_tickers
    from newsjury_cli.inputs.settings import checked_settings
    from newsjury_cli.stack.services import SERVICES
    from newsjury_cli.stack.supervisor import supervise

    with options.as_usage_error("--watch"):
        tickers = None if watch is None else parse_tickers(watch)
    services = [name for name in SERVICES if not (no_feeds and name == "feeds")]
    supervise(checked_settings(), services, tickers)
