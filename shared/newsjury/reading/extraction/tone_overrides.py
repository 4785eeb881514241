"""Settles the tone where the model is unsure and the wording is plain, as in "loss narrows"."""

from collections.abc import Sequence
from functools import cache

from newsjury.events.reading import ToneLabel
from newsjury.reading.extraction.matches import EventMatch
from newsjury.reading.extraction.roles import Cast, befallen
from newsjury.reading.model.classifier import Tone
from newsjury.reading.text.phrases import PhraseBook, load_table

WHOLE_TEXT = ""
"""Stands in for a ticker."""
SURE = 0.9
"""From this confidence on, the model has the last word."""
SETTLED_SCORE, SETTLED_CONFIDENCE = 0.4, 0.6
CLEAR_SIGN = 0.7
FORTUNES = {"good": 1, "bad": -1}


@cache
def _book() -> PhraseBook[str]:
    table = load_table("cues")["fortunes"]
    return PhraseBook({fortune: table[fortune] for fortune in FORTUNES})


def leanings(cast: Cast, reported: Sequence[EventMatch]) -> dict[str, int]:
    """1 or -1, by ticker, where all that the headline states of a company points one way."""
    facts = [
        (1 if each.kind.sign > 0 else -1, each.tickers)
        for each in reported
        if each.stage == "done" and abs(each.kind.sign) >= CLEAR_SIGN and not each.kind.is_public
    ]
    fortunes = _book().find(cast.words.tokens)
    facts += [(FORTUNES[each.key], befallen(cast, each, "subject")) for each in fortunes]
    signs: dict[str, set[int]] = {}
    for sign, tickers in facts:
        for ticker in (WHOLE_TEXT, *tickers):
            signs.setdefault(ticker, set()).add(sign)
    return {ticker: each.pop() for ticker, each in signs.items() if len(each) == 1}


def settled(tone: Tone, lean: int) -> Tone:
    label: ToneLabel = "positive" if lean > 0 else "negative"
    if not lean or tone.label == label or tone.confidence >= SURE:
        return tone
    return Tone(lean * SETTLED_SCORE, label, SETTLED_CONFIDENCE)
