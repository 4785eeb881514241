"""Facts that steer the pipeline itself."""

from newsjury.events.base import Time
from newsjury.events.facts.base import ALWAYS_KNOWN, Fact


class Watch(Fact):
    """Puts a ticker on the watchlist or takes it off.

    The watchlist is a setting, so its latest state applies to historical items too.
    """

    kind = "watch"

    source: str = "operator"
    known_at: Time = ALWAYS_KNOWN
    watched: bool = True
