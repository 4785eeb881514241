"""Whether a social post is bullish or bearish, by its traders' slang."""

from functools import lru_cache

from newsjury.reading.text.phrases import word_set
from newsjury.reading.text.words import words_of


@lru_cache(maxsize=4096)
def side_of(text: str) -> int:
    """1 for bullish, -1 for bearish, and 0 for neither."""
    tokens = words_of(text).tokens
    lean = sum(
        ((token in word_set("BULL")) - (token in word_set("BEAR")))
        * (1 if word_set("not no never").isdisjoint(tokens[max(0, at - 2) : at]) else -1)
        for at, token in enumerate(tokens)
    )
    return (lean > 0) - (lean < 0)
