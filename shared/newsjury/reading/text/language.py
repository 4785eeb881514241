"""Whether a text is in English, the one language that the model was trained on."""

import re

from newsjury.reading.table_files import load_table

_WORD = re.compile(r"[^\W\d_]+")
_INITIALS = re.compile(r"\b(?:[A-Za-z]\.){2,}")
_LAST_LATIN = "\u024f"
_OTHER_SCRIPT_SHARE = 0.2
_MIN_FOREIGN = 2
_SAMPLE_CHARS = 400
_TABLE = load_table("tables/languages.toml")
_ENGLISH = frozenset(_TABLE["english"].split())
_FOREIGN = frozenset(" ".join(_TABLE["other"].values()).split())


def is_english(text: str) -> bool:
    """True unless there is evidence against it: many headlines are only names and a verb."""
    sample = text[:_SAMPLE_CHARS]
    if text.isascii() and len(_FOREIGN.intersection(_WORD.findall(sample.lower()))) < _MIN_FOREIGN:
        return True
    words = _WORD.findall(_INITIALS.sub(" ", sample))
    # Tickers and initials, such as DE and E, are no evidence unless all is in capitals.
    all_capitals = text.isupper()
    distinct = {word.lower() for word in words if all_capitals or not word.isupper()}
    against = len(distinct & _FOREIGN)
    if not text.isascii():
        letters = "".join(words)
        if sum(letter > _LAST_LATIN for letter in letters) > _OTHER_SCRIPT_SHARE * len(letters):
            return False
        # An accent in a capitalised word is usually in a name, such as Nestlé.
        against += sum(word.islower() and not word.isascii() for word in set(words) - _FOREIGN)
    return against < _MIN_FOREIGN or against <= sum(word.lower() in _ENGLISH for word in words)
