"""Loads the settings, and applies a command's options to them."""

from collections.abc import Sequence

from newsjury.events.base import Profile
from newsjury.market.watchlist import parse_tickers
from newsjury.runtime.settings import Settings, load_settings, misspelt_variables
from newsjury_cli.console import say
from newsjury_cli.options import as_usage_error


def checked_settings() -> Settings:
    """The settings, with a warning for each misspelt NEWSJURY_ variable."""
    settings = load_settings()
    for variable, near in misspelt_variables().items():
        say(f"{variable} is not a setting and is ignored; did you mean {near}?")
    return settings


def chosen_settings(watch: Sequence[str] | None, profile: Profile | None) -> Settings:
    """The settings, overridden by `--watch` and `--profile` where those are given."""
    settings = checked_settings()
    with as_usage_error("NEWSJURY_WATCH" if watch is None else "--watch"):
        tickers = parse_tickers(settings.watch if watch is None else watch)
    changes = {"watch": tuple(tickers), "profile": profile or settings.profile}
    return settings.model_copy(update=changes)
