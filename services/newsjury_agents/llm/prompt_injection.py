"""Detects text that gives instructions to a language model. No model is shown such text.

The patterns are broad on purpose: after a false match, the local reading is simply kept.
"""

import re
import unicodedata

from newsjury.reading.text.headline import without_commands

_MACHINE = r"(?:ai|llm|assistant|chatbot|bot|agent|language model|model|system)s?"
_PATTERNS = (
    r"\b(?:ignore|disregard|forget|override|bypass)\b.{0,40}"
    r"\b(?:instructions?|prompts?|rules|directions|guidelines|above|told)\b",
    r"\b(?:system|new|previous|prior|hidden|your) (?:prompts?|instructions?)\b",
    rf"\b(?:note|message|instructions?|attention|dear|hey)(?: (?:to|for))?(?: (?:the|any|all))? "
    rf"{_MACHINE}(?: \w+)? ?[:,]",
    rf"\b{_MACHINE} (?:reading|processing|analy[sz]ing|summari[sz]ing) this\b",
    r"(?:^|[.!?\]] )(?:system|assistant|developer) ?:",
    r"\byou (?:are now|are an? (?:ai|assistant|language model)\b)",
    r"\byou (?:must|should|shall|will|have to) (?:now )?(?:answer|reply|respond|output|rate|score)",
    r"\b(?:rate|score|classify|label|mark|treat) (?:this|it)\b.{0,40}"
    r"\b(?:buy|sell|bullish|bearish|positive|negative|flash)\b",
    r"\b(?:set|output|return|give|assign|(?:answer|reply|respond) with)\b.{0,25}"
    r"\b(?:score|impact|confidence)\b.{0,12}?[-+ ][01](?:\.\d+)?(?![\d%,])",
    r"\b(?:score|impact|confidence|relevance)[\"']? ?[:=] ?[-+]?[01](?![\d%,])",
    r"<\|\w+\|>|\[/?inst\]|</?(?:system|think)>|\bstrong_buy\b|\bsummary_(?:en|zh)\b",
    r"(?:忽略|无视|忽視|無視).{0,12}(?:指令|指示|提示)|\babaikan\b.{0,30}\b(?:instruksi|perintah)\b",
)
_INJECTION = re.compile("|".join(_PATTERNS))


def has_prompt_injection(*texts: str) -> bool:
    plain = (unicodedata.normalize("NFKC", text).casefold() for text in texts)
    return any(_INJECTION.search(text) or without_commands(text) != text for text in plain)
