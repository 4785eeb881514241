"""Keeps only those sentences of a model's reply that the prompt's evidence supports."""

import re
from collections.abc import Iterable

from newsjury.text import shortened
from newsjury_agents.llm.amounts import SPELLED_OUT, Amount, amounts_in, counts_in

MAX_CHARS = 400
MIN_HAN = 0.15
"""The least share of Chinese letters in a Chinese summary. Names often stay in Latin script."""

# fmt: off
ABBREVIATIONS = frozenset({
    "AI", "CEO", "CFO", "COO", "CPI", "CPU", "CTO", "DOJ", "EBIT", "ECB", "EPS", "ETF", "EU", "EUR",
    "EV", "FDA", "FOMC", "FTC", "FX", "FY", "GAAP", "GDP", "GPU", "IPO", "IT", "NYSE", "OPEC",
    "PCE", "PMI", "ROE", "SEC", "UK", "US", "USA", "USD", "YOY",
})
# fmt: on
"""Any other word in capitals that the evidence lacks is taken for a made-up ticker."""

_SENTENCE = re.compile(r".+?(?:[。！？]|(?<!\b[A-Z])[.!?](?= [^a-z0-9]|$)|$)")
_SYMBOL = re.compile(r"(?<![A-Za-z])[A-Z]{2,5}(?![A-Za-z])|(?<=\$)[A-Za-z]{1,5}(?![A-Za-z])")
_ONLY_IF_QUOTED = re.compile(
    rf"{SPELLED_OUT.pattern}|https?://\S+|www\.\S+|\bstrong[ _](?:buy|sell)\b|强烈(?:买入|卖出)"
)
_WORD = re.compile(r"[a-z]+")
_HAN = re.compile("[\u4e00-\u9fff]")
_STEM = 5


class Evidence:
    """The texts that a model was shown. `dropped` counts its claims that they do not support."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._text = "\n".join(texts).casefold()
        self._words = set(_WORD.findall(self._text))
        self._amounts = [*amounts_in(self._text), *counts_in(self._text)]
        self.dropped = 0

    def supported(self, text: str, scores: Iterable[float] = ()) -> str:
        """`scores` are numbers that the text may use though the evidence lacks them."""
        known = [*self._amounts, *(Amount(abs(score)) for score in scores)]
        sentences = _SENTENCE.findall(text[: 4 * MAX_CHARS])
        kept = [sentence for sentence in sentences if self._supports(sentence, known)]
        self.dropped += len(sentences) - len(kept)
        return shortened("".join(kept).strip(), MAX_CHARS)

    def english(self, summary: str) -> str:
        """The summary becomes a signal's headline, so it must share a word with the evidence."""
        kept = self.supported(summary)
        stems = {word[:_STEM] for word in self._words if len(word) > 3}
        return kept if any(word[:_STEM] in stems for word in _WORD.findall(kept.casefold())) else ""

    def chinese(self, summary: str) -> str:
        kept = self.supported(summary)
        letters = sum(map(str.isalpha, kept))
        return kept if len(_HAN.findall(kept)) > MIN_HAN * letters else ""

    def _supports(self, sentence: str, known: list[Amount]) -> bool:
        symbols = set(_SYMBOL.findall(sentence)) - ABBREVIATIONS
        return (
            all(any(map(claimed.restates, known)) for claimed in amounts_in(sentence))
            and all(symbol.casefold() in self._words for symbol in symbols)
            and all(words in self._text for words in _ONLY_IF_QUOTED.findall(sentence.casefold()))
        )
