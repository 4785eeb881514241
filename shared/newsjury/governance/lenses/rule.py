"""What a rule is given, and what it answers."""

from collections.abc import Callable
from typing import NamedTuple

from newsjury.events.card import Rating
from newsjury.governance.evidence import Evidence

BUYS: tuple[Rating, ...] = ("strong_buy", "buy")


class Outcome(NamedTuple):
    """A rule that fired. It may change the rating and the confidence, never the score."""

    flag: str
    why: str
    rating: Rating
    penalty: float = 0.0


Rule = Callable[[float, Rating, Evidence], Outcome | None]
"""Takes the lens's score and its rating so far."""
