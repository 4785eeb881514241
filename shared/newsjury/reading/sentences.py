"""The sentences that a summary may use for each kind of event, chosen by the headline's words."""

from functools import lru_cache
from typing import NamedTuple

from newsjury.reading.table_files import load_table
from newsjury.reading.text.phrases import PhraseBook
from newsjury.reading.text.words import words_of


class Sentence(NamedTuple):
    """A row of `tables/sentences.toml`, which explains the fields."""

    zh: str
    en: str = ""
    may: str = ""
    other: str = ""
    when: str = "^"


SENTENCES = {
    name: [Sentence(**row) for row in rows]
    for name, rows in load_table("tables/sentences.toml").items()
}
_CONDITIONS = PhraseBook({row.when: [row.when] for rows in SENTENCES.values() for row in rows})


@lru_cache(maxsize=256)  # Several agents summarise each item.
def sentences_for(kind: str, headline: str) -> tuple[Sentence, ...]:
    met = {match.key for match in _CONDITIONS.find(words_of(headline).tokens)}
    return tuple(row for row in SENTENCES.get(kind, ()) if row.when in met)
