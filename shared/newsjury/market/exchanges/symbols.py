"""One spelling for every ticker: `BRK.B` for a share class, `SHOP.TO` for a foreign listing."""

import re

# fmt: off
SUFFIXES = frozenset({
    "AS", "AT", "AX", "BA", "BK", "BO", "BR", "CN", "CO", "DE", "F", "HE", "HK", "IR", "IS", "JK",
    "JO", "KL", "KQ", "KS", "L", "LS", "MC", "MI", "MX", "NE", "NS", "NZ", "OL", "PA", "SA", "SI",
    "SR", "SS", "ST", "SW", "SZ", "T", "TA", "TO", "TW", "TWO", "V", "VI", "WA",
})
"""Yahoo Finance's suffixes. Any other ending after a dot is a share class."""

SUFFIX_OF_TAG = {
    "NYSE": "", "NASDAQ": "", "NASDAQGS": "", "NASDAQGM": "", "NASDAQCM": "", "AMEX": "",
    "NYSEAMERICAN": "", "NYSEMKT": "", "NYSEARCA": "", "ARCA": "", "BATS": "", "CBOE": "",
    "OTC": "", "OTCMKTS": "", "OTCQX": "", "OTCQB": "", "OTCPK": "",
    "TSX": "TO", "TSXV": "V", "CSE": "CN", "LSE": "L", "LON": "L", "AIM": "L", "ETR": "DE",
    "XETRA": "DE", "FRA": "F", "EPA": "PA", "AMS": "AS", "EBR": "BR", "BME": "MC", "BIT": "MI",
    "SIX": "SW", "SWX": "SW", "STO": "ST", "CPH": "CO", "HEL": "HE", "ASX": "AX", "TYO": "T",
    "HKEX": "HK", "HKG": "HK", "SEHK": "HK", "KRX": "KS", "TWSE": "TW", "TPE": "TW", "SGX": "SI",
    "NSE": "NS", "IDX": "JK", "BEI": "JK",
}
"""The suffix that goes with each exchange tag, as in `TSX: SHOP`."""
# fmt: on

_VENDOR_ENDINGS = {".US": "", ".OQ": "", ".O": "", ".N": "", " US": "", " IJ": ".JK"}
_SYMBOL = re.compile(r"\^?[A-Z0-9][A-Z0-9&]{0,11}(?:\.[A-Z0-9]{1,4}){0,2}")
_ALREADY_NORMAL = re.compile(r"[A-Z]{1,5}")
_SEPARATOR = re.compile(r"[-/]| (?=[A-C]$)")
_MAX_CHARS = 40


def normalize(text: str) -> str | None:
    """The usual spelling of `$brk-b`, `NYSE:BRK/B` or `IDX: BBCA`; None if it is no symbol."""
    if _ALREADY_NORMAL.fullmatch(text):
        return text
    symbol = text.strip().removeprefix("$")
    if len(symbol) > _MAX_CHARS or not symbol.isascii():
        return None
    tag, _, symbol = symbol.upper().rpartition(":")
    suffix = SUFFIX_OF_TAG.get(tag.replace(" ", "").replace("-", "")) if tag else ""
    symbol = _SEPARATOR.sub(".", _without_vendor_ending(symbol.strip()))
    if suffix is None or not _SYMBOL.fullmatch(symbol):
        return None
    if suffix and exchange_suffix(symbol) != suffix:
        symbol = f"{symbol}.{suffix}"
    is_number = not any(character.isalpha() for character in symbol)
    return None if is_number or symbol == "N.A" else symbol


def exchange_suffix(ticker: str) -> str:
    """`JK` for `BBCA.JK`; empty for a US listing, with or without a share class."""
    _, dot, ending = ticker.rpartition(".")
    return ending if dot and ending in SUFFIXES else ""


def _without_vendor_ending(symbol: str) -> str:
    for ending, suffix in _VENDOR_ENDINGS.items():
        if symbol.endswith(ending):
            return symbol.removesuffix(ending) + suffix
    return symbol
