"""What the reader gives an extractor of events, and what it expects back."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple, Protocol

from newsjury.events.base import SignalType
from newsjury.events.reading import Figure, Genre, Stage
from newsjury.reading.linking.links import Link
from newsjury.reading.official import Issuer
from newsjury.reading.text.words import Words

WHOLE_TEXT = ""
"""In place of a ticker, this key stands for the headline as a whole."""


class Article(NamedTuple):
    """A story in English, with its companies and the headline's figures already found."""

    headline: str
    """Boilerplate is blanked out, so the links' spans still hold."""
    words: Words
    companies: dict[int, Link]
    """The companies that the headline names, by their position among `words`."""
    tagged: tuple[str, ...]
    """The tickers of subjects that only the body or the producer names."""
    figures: tuple[Figure, ...]
    body: str
    issuer: Issuer | None


class FoundEvent(NamedTuple):
    name: str
    """A key of `taxonomy.KINDS`."""
    stage: Stage
    tickers: tuple[str, ...]


class Extraction(NamedTuple):
    """Fields without a description become those of the same name in `Reading`."""

    genre: Genre
    signal_type: SignalType | None
    """The type of the main event, even if an opinion or a preview only mentions it."""
    events: Sequence[FoundEvent] = ()
    """The events that the text reports; empty unless the genre is `event`."""
    weight: float = 1.0
    """Scales the events' impact: under 1 if they are told second-hand or in passing."""
    body_figures: Sequence[Figure] = ()
    authority: str | None = None
    industries: tuple[str, ...] = ()
    """Keys of `taxonomy.INDUSTRIES`."""
    stance: float | None = None
    tone_hints: Mapping[str, int] = MappingProxyType({})
    """By ticker, 1 or -1 where the stated facts are all good or all bad."""


class EventExtractor(Protocol):
    def __call__(self, article: Article, /) -> Extraction:
        """Must depend on the article alone, so that a replay gives the same readings."""
