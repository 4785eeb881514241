"""The numbers in an English or Chinese text, in a form that can be compared across the two."""

import re
import unicodedata
from typing import NamedTuple

# fmt: off
_SCALES = {
    "万亿": 1e12, "千万": 1e7, "百万": 1e6, "亿": 1e8, "万": 1e4, "thousand": 1e3, "k": 1e3,
    "million": 1e6, "mln": 1e6, "mn": 1e6, "m": 1e6, "billion": 1e9, "bln": 1e9, "bn": 1e9,
    "b": 1e9, "trillion": 1e12, "tn": 1e12, "t": 1e12,
}
_WORDS = (
    "one first january jan", "two second double doubles doubled february feb",
    "three third triple triples tripled march", "four fourth april", "five fifth may", "six june",
    "seven july", "eight august aug", "nine september sept", "ten october oct",
    "eleven november nov", "twelve december dec",
)
# fmt: on
_COUNTS = {word: count for count, words in enumerate(_WORDS, 1) for word in words.split()}
_NUMBER = re.compile(
    r"([0-9]{1,3}(?:,[0-9]{3}){1,6}|[0-9]{1,24})(?:\.([0-9]{1,12}))?"
    rf"(?:[ -]?({'|'.join(_SCALES)})(?![a-z]))?( ?(?:%|percent\b|per cent\b|pct\b))?"
)
SPELLED_OUT = re.compile(
    r"\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w{3,5}ty"
    r"|hundred)[ -](?:percent|per cent|dollars|thousand|million|billion|trillion)\b"
    r"|百分之[一二三四五六七八九十百]|[一二两三四五六七八九十][十百千]?(?:[万亿]|美元)"
)
"""Amounts in words. They are not parsed, so a reply may use them only as the source does."""


class Amount(NamedTuple):
    value: float
    """The absolute value, since the sign is mostly given in words."""
    step: float = 0.0
    """The place value of its last digit."""
    is_percent: bool = False

    def restates(self, other: "Amount") -> bool:
        """Whether this is the `other` amount, exactly or rounded by at most 5%."""
        slack = max(min(self.step / 2, other.value * 0.05), other.value * 1e-9)
        return self.is_percent == other.is_percent and abs(self.value - other.value) <= slack


def amounts_in(text: str) -> list[Amount]:
    found = []
    for whole, decimals, scale, percent in _NUMBER.findall(_folded(text)):
        times = _SCALES.get(scale, 1.0)
        value = float(f"{whole.replace(',', '')}.{decimals}0") * times
        found.append(Amount(value, times / 10 ** len(decimals), bool(percent)))
    return found


def counts_in(text: str) -> list[Amount]:
    """Words that a summary may write as digits: `third quarter` as Q3, `October` as 10月."""
    return [Amount(_COUNTS[w]) for w in re.findall(r"[a-z]+", _folded(text)) if w in _COUNTS]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
