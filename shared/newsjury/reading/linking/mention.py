"""A place in a text that may name a company."""

from typing import NamedTuple

SLIGHT = 1
"""Doubt is the points of evidence that a mention lacks. A list of companies makes up this much."""
CONFIRMABLE = 4
"""A sure mention of the same company, or the producer's tag, makes up this much doubt."""
RULED_OUT = 9
"""Only a name with its own symbol in brackets overcomes this much doubt."""


class Mention(NamedTuple):
    first: int
    stop: int
    """The mention covers the words from `first` up to, not including, `stop`."""
    ticker: str
    doubt: int = 0
    is_symbol: bool = False
    tag_length: int = 0
    """How many of its last words are a tag, such as "(NYSE: A)", after the name."""
