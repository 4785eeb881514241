"""A place in a text that may name a company."""

from typing import NamedTuple

SLIGHT = 1
"""This much doubt is lifted by standing in a list with another company."""
CONFIRMABLE = 4
"""This much is lifted by a sure mention of the same company, or by the producer's tag."""
RULED_OUT = 9
"""Only a name with its own symbol in brackets overcomes this."""


class Mention(NamedTuple):
    first: int
    stop: int
    """The mention covers the words from `first` up to, not including, `stop`."""
    ticker: str
    doubt: int = 0
    is_symbol: bool = False
    tag_length: int = 0
    """How many of its last words are a tag, such as "(NYSE: A)", after the name."""

    @property
    def last_of_name(self) -> int:
        return self.stop - self.tag_length - 1
