"""The settings as a person at the command line gives them."""

from collections.abc import Sequence

from newsjury.events.base import Profile
from newsjury.market.watchlist import parse_tickers
from newsjury.runtime.settings import Settings, load_settings, misspelt_variables
from newsjury_cli.console import say
from newsjury_cli.options import as_usage_error


def checked_settings() -> Settings:
    """Warns of variables that would otherwise have no effect without a word."""
    settings = load_settings()
    for variable, near in misspelt_variables().items():
        say(f"{variable} is no setting and is ignored; did you mean {near}?")
    return settings


def chosen_settings(watch: Sequence[str] | None, profile: Profile | None) -> Settings:
    """With the options that outrank them."""
    settings = checked_settings()
    with as_usage_error("--watch"):
        tickers = parse_tickers(settings.watch if watch is None else watch)
    changes = {"watch": tuple(tickers), "profile": profile or settings.profile}
    return settings.model_copy(update=changes)
