"""The ticker in a file's name."""

import re

from newsjury.errors import UserError
from newsjury.market.companies.directory import Directory
from newsjury.market.exchanges import symbols

# Words that describe a file. Some are also tickers, and count as such only when they stand alone
# in capitals.
# fmt: off
GENERIC_WORDS = frozenset({
    "a", "adj", "all", "and", "api", "bar", "bars", "cash", "com", "copy", "csv", "d", "daily",
    "data", "day", "div", "eod", "etf", "file", "flow", "fmp", "for", "full", "hist", "id", "idx",
    "in", "info", "is", "jk", "list", "log", "m", "max", "my", "new", "news", "of", "ohlc", "ohlcv",
    "old", "on", "out", "price", "q", "quote", "raw", "real", "sec", "sheet", "split", "stock",
    "table", "temp", "test", "the", "to", "us", "usd", "v", "w", "y",
})
# fmt: on
MAX_WORDS_IN_A_SYMBOL = 3

_EXTENSIONS = re.compile(
    r"(?:\.(?:csv|tsv|txt|jsonl?|ndjson|xlsx?|ods|xml|gz|md|dat))+$", re.IGNORECASE
)
_WORD = re.compile(r"\^?[A-Za-z0-9]+")
_BARE_SYMBOL = re.compile(r"\^?[A-Z]{1,5}(?:[.-][A-Z]{1,2}){0,2}|\d{4,6}\.[A-Z]{1,2}")


def is_bare_symbol(text: str) -> bool:
    return bool(_BARE_SYMBOL.fullmatch(text)) and text.lower() not in GENERIC_WORDS


def ticker_in_name(name: str, directory: Directory, suffix: str = "") -> str:
    """A stem that is simply a symbol, else the one known ticker among the name's words."""
    stem = _EXTENSIONS.sub("", name)
    if _BARE_SYMBOL.fullmatch(stem) and (ticker := symbol_on(stem, suffix)):
        return directory.resolve(ticker)
    words = _candidates(stem, directory, suffix)
    spelled = {word: t for word in words if (t := symbol_on(word, suffix))}
    # Many Indonesian codes are words, so only capitals may stand for one.
    spelled |= {word: directory.resolve(t) for word, t in spelled.items() if word.isupper()}
    known = {word: ticker for word, ticker in spelled.items() if ticker in directory}
    capitals = {word: symbol_on(word, suffix) for word in words if _BARE_SYMBOL.fullmatch(word)}
    for found in (
        {ticker for word, ticker in known.items() if word.isupper()},
        set(known.values()),
        # An unknown symbol must lead the name, as in ACME_dividends.csv.
        {ticker for word, ticker in capitals.items() if ticker and stem.startswith(word)},
    ):
        if len(found) == 1:
            return found.pop()
        if found:
            raise UserError(f"its name holds {' and '.join(sorted(found))}; pass --ticker")
    raise UserError("neither the file nor its name says which ticker it is about; pass --ticker")


def _candidates(stem: str, directory: Directory, suffix: str) -> list[str]:
    """The words of a name, with a share class or an exchange kept on its symbol."""
    words = list(_WORD.finditer(stem))
    found = []
    while words:
        count, text = 1, words[0][0]
        for length in range(2, min(MAX_WORDS_IN_A_SYMBOL, len(words)) + 1):
            longer = stem[words[0].start() : words[length - 1].end()]
            dotted = re.sub(r"[-_ ]", ".", longer)
            if _BARE_SYMBOL.fullmatch(longer) or (symbol_on(dotted, suffix) or "") in directory:
                count, text = length, dotted
        if text.lower() not in GENERIC_WORDS or (text.isupper() and stem.startswith(text)):
            found.append(text)
        words = words[count:]
    return found


def symbol_on(text: str, suffix: str) -> str | None:
    """The ticker, on the exchange with this suffix unless the text names another."""
    ticker = symbols.normalize(text)
    if ticker and suffix and not symbols.exchange_suffix(ticker):
        return f"{ticker}.{suffix}"
    return ticker
