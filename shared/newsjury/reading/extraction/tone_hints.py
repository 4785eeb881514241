"""Whether a headline's facts are plainly good or bad for each company, as in "loss narrows"."""

from collections.abc import Sequence

from newsjury.reading.extraction.patterns import cue_phrases
from newsjury.reading.extraction.roles import affected_tickers
from newsjury.reading.extractor import WHOLE_TEXT, Article, FoundEvent
from newsjury.reading.taxonomy import KINDS

CLEAR_SIGN = 0.7


def tone_hints(article: Article, events: Sequence[FoundEvent]) -> dict[str, int]:
    """1 or -1, by ticker, where all that the headline states of a company points one way."""
    facts = [
        (1 if kind.sign > 0 else -1, tickers)
        for name, stage, tickers in events
        if stage == "done" and abs((kind := KINDS[name]).sign) >= CLEAR_SIGN and not kind.is_public
    ]
    for match in cue_phrases("tone").find(article.words.tokens):
        facts.append(
            (1 if match.key == "good" else -1, affected_tickers(article, match, "subject"))
        )
    signs: dict[str, set[int]] = {}
    for sign, tickers in facts:
        for ticker in (WHOLE_TEXT, *tickers):
            signs.setdefault(ticker, set()).add(sign)
    return {ticker: each.pop() for ticker, each in signs.items() if len(each) == 1}
