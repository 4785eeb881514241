"""`newsjury analyze`."""

import re
from typing import Annotated

import typer

from newsjury_cli import options

MAX_CAPITAL = 1e18
_AMOUNT = re.compile(r"(?:\d{1,3}(?:[,_]\d{3})+|\d+)(?:\.\d+)?(?:e\d{1,2})?", re.IGNORECASE)


def _amount(text: str) -> float:
    amount = float(text.replace(",", "")) if _AMOUNT.fullmatch(text) else 0.0
    if not 0 < amount <= MAX_CAPITAL:
        raise typer.BadParameter(f"{text!r} is not an amount above zero; write 25000 or 25,000")
    return amount


def analyze(
    tickers: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TICKER]...", help="By default, the whole watchlist."),
    ] = None,
    data: options.Data = None,
    as_of: options.AsOf = None,
    profile: options.Profile = None,
    capital: Annotated[
        float | None,
        typer.Option(
            parser=_amount, metavar="N", help="Capital in the stock's currency, to count shares."
        ),
    ] = None,
    sector: Annotated[
        str | None, typer.Option(metavar="NAME", help="Rank a sector's or an industry's stocks.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Trace every rating back to its data.")
    ] = False,
    output_format: options.Format = None,
    wait: Annotated[
        int, typer.Option(min=1, metavar="SECONDS", help="How long the stack may take to answer.")
    ] = 60,
    ticker: options.Ticker = None,
    timezone: options.Timezone = None,
    date_order: options.DateOrder = None,
    decimal: options.Decimal = None,
    encoding: options.Encoding = None,
) -> None:
    """Report on one stock or rank several, without news.

    With --data it needs no servers; without, it asks the running stack.
    """
    from newsjury.market.watchlist import parse_tickers
    from newsjury_cli.console import say
    from newsjury_cli.inputs.files import Files
    from newsjury_cli.inputs.moments import as_of_or_now
    from newsjury_cli.inputs.settings import chosen_settings
    from newsjury_cli.offline.replaying import loaded_pipeline
    from newsjury_cli.reviewing.advice import data_advice
    from newsjury_cli.reviewing.choice import chosen_tickers
    from newsjury_cli.reviewing.output import Layout, print_reviews
    from newsjury_cli.reviewing.reviewers import LocalReviewer, Reviewer, StackReviewer

    if explain and output_format == "jsonl":
        raise typer.BadParameter("it prints text; leave out --format jsonl", param_hint="--explain")
    with options.as_usage_error("TICKER"):
        named = parse_tickers(tickers or ())
    files = Files(ticker, timezone, date_order, decimal, encoding)
    moment = as_of_or_now(as_of, files.options, live=not data)
    reviewer: Reviewer
    if data:
        pipeline = loaded_pipeline(chosen_settings(None, profile), files.facts(data))
        reviewer = LocalReviewer(pipeline, moment)
    else:
        reviewer = StackReviewer(moment if as_of else None, profile, wait)
    chosen = chosen_tickers(reviewer, named, sector)
    layout: Layout = "jsonl"
    if explain:
        layout = "explanation"
    elif options.wants_table(output_format):
        layout = "report" if len(named) == 1 and sector is None else "ranking"
    cards = print_reviews(reviewer, chosen, moment, layout, capital)
    for advice in data_advice(reviewer, cards, moment):
        say(advice)
    files.finish()
