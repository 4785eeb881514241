"""`newsjury up`."""

from typing import Annotated

import typer

from newsjury_cli import options


def up(
    watch: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Tickers to add to the watchlist.")
    ] = None,
    no_feeds: Annotated[
        bool, typer.Option("--no-feeds", help="Fetch nothing from the internet.")
    ] = False,
) -> None:
    """Start Kafka, Redis and every service on this machine. Ctrl-C stops them."""
    from newsjury.market.watchlist import parse_tickers
    from newsjury_cli.inputs.settings import chosen_settings
    from newsjury_cli.stack.services import SERVICES
    from newsjury_cli.stack.supervisor import supervise

    with options.as_usage_error("--watch"):
        tickers = parse_tickers(watch or ())
    services = [name for name in SERVICES if not (no_feeds and name == "feeds")]
    supervise(chosen_settings(None, None), services, tickers)
