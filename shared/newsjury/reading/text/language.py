"""Whether a text is in English, the one language that the model was trained on."""

import re
from functools import cache

from newsjury.reading.table_files import load_table

_WORD = re.compile(r"[^\W\d_]+")
_INITIALS = re.compile(r"\b(?:[A-Za-z]\.){2,}")
_LAST_LATIN = "\u024f"
_OTHER_SCRIPT_SHARE = 0.2
_MARKS_NEEDED = 2
_SAMPLE = 400


@cache
def _frequent_words() -> tuple[frozenset[str], frozenset[str]]:
    table = load_table("tables/languages.toml")
    return frozenset(table["english"].split()), frozenset(" ".join(table["other"].values()).split())


def is_english(text: str) -> bool:
    """True unless there is evidence against it: many headlines are only names and a verb."""
    english, other = _frequent_words()
    sample = text[:_SAMPLE]
    if text.isascii() and len(other.intersection(_WORD.findall(sample.lower()))) < _MARKS_NEEDED:
        return True
    words = _WORD.findall(_INITIALS.sub(" ", sample))
    # Tickers and initials, such as DE and E, are no evidence unless all is in capitals.
    shouting = text.isupper()
    telling = {word.lower() for word in words if shouting or not word.isupper()}
    against = len(telling & other)
    if not text.isascii():
        letters = "".join(words)
        if sum(letter > _LAST_LATIN for letter in letters) > _OTHER_SCRIPT_SHARE * len(letters):
            return False
        # An accent in a capitalised word is usually in a name, such as Nestlé.
        against += sum(word.islower() and not word.isascii() for word in set(words) - other)
    return against < _MARKS_NEEDED or against <= sum(word.lower() in english for word in words)
