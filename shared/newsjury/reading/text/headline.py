"""A headline without what publishers, aggregators and others add to it."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from newsjury.reading.text.boilerplate import LABEL
from newsjury.reading.text.phrases import word_set
from newsjury.reading.text.words import words_of

MAX_KEYWORDS, KEYWORD_CHARS = 40, 40

# fmt: off
PUBLISHERS = (
    "reuters", "bloomberg", "bloomberg news", "cnbc", "cnn", "cnn business", "bbc", "bbc news",
    "wsj", "wall street journal", "financial times", "ft", "new york times", "nyt", "barron's",
    "marketwatch", "forbes", "fortune", "yahoo finance", "benzinga", "seeking alpha", "ap", "afp",
    "ap news", "associated press", "guardian", "information", "nikkei", "nikkei asia", "axios",
    "business insider", "motley fool", "zacks", "techcrunch", "verge", "economic times", "msn",
    "fox business", "thestreet", "dow jones", "pr newswire", "business wire", "globenewswire",
    "washington post", "politico", "investor's business daily", "report", "reports", "sources",
)
# fmt: on

_SEPARATOR = re.compile(r" [-–—|·:] |[-–—|·:] | [Bb]y ")
_DOMAIN = re.compile(r"[\w.-]{1,40}\.(?:com|net|org|io|co|co\.uk)")
_TICKER_TAIL = re.compile(r" - (?:[^()]{1,50} ?\([A-Z]{3,8}: ?[A-Z.]{1,7}\),? ?){1,12}$")
_CREDIT_CHARS = 60
_MAX_CREDITS = 3
_COMMAND = re.compile(
    r"\b(?:ignore|disregard|forget|override) (?:(?:your|all|any|the|previous|prior|above|earlier"
    r"|system) ){1,4}(?:instructions?|prompts?)\b[^.:;]*"
    r"|\b(?:rate|score|classify|label) this\b[^.:;]{0,30}\b(?:buy|sell|bullish|bearish)\b",
    re.IGNORECASE,
)
_IN_EVERY_COMMAND = re.compile("instruction|prompt|this")
_DIRECTIONS = {"rise": "UP RAISE BEAT STRONG", "fall": "DOWN CUT MISS WEAK", "not": "not no deny+"}
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
_WORD = re.compile(r"(?<![\w.])[-+](?=\d)|\d+(?:\.\d+)?|[^\W\d_]+|[%$€£¥]")


def without_credits(headline: str, source: str | None = None) -> str:
    """Cuts endings such as ` - Reuters`. What is left keeps its character positions."""
    headline = _TICKER_TAIL.sub("", headline) or headline
    known = (*PUBLISHERS, (source or "").casefold().removeprefix("the "))
    for _ in range(_MAX_CREDITS):
        for separator in _SEPARATOR.finditer(headline, max(1, len(headline) - _CREDIT_CHARS)):
            credit = headline[separator.end() :].casefold().removeprefix("the ")
            if credit and (credit in known or _DOMAIN.fullmatch(credit)):
                headline = headline[: separator.start()]
                break
        else:
            break
    return headline


def without_commands(headline: str) -> str:
    """Blanks out what is addressed to a machine that reads news, such as "rate this a buy"."""
    if headline.isascii() and not _IN_EVERY_COMMAND.search(headline.lower()):
        return headline
    return _COMMAND.sub(lambda command: " " * len(command[0]), headline)


def directions_in(headline: str) -> tuple[str, ...]:
    """Which of "rise", "fall" and "not" the headline has a word for."""
    words = words_of(headline).tokens
    return tuple(name for name, slot in _DIRECTIONS.items() if not word_set(slot).isdisjoint(words))


def keywords_of(tokens: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(_stem, tokens))))[:MAX_KEYWORDS]


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str | None:
    is_keyword = word.isalnum() and word not in word_set("FILLER")
    return _ENDING.sub("", word[:KEYWORD_CHARS]) if is_keyword else None


@lru_cache(maxsize=256)  # Ingest needs it to look an item up, and again to remember it.
def bare(headline: str, source: str | None = None) -> str:
    """The headline without its credits, and without labels such as `UPDATE 2-`."""
    text = without_credits(headline, source)
    label = LABEL.match(text)
    return (text[label.end() :] if label else text) or text


def normalised(headline: str, source: str | None = None) -> str:
    """Equal for two headlines that differ only in case, punctuation, labels and credits."""
    text = unicodedata.normalize("NFKC", bare(headline, source)).casefold()
    return " ".join(_WORD.findall(text)) or text
