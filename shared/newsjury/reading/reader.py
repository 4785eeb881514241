"""Reads a story: its companies, the tone toward each, what happened and how much it matters."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from newsjury.events.news import MAX_HEADLINE_CHARS
from newsjury.events.reading import Reading
from newsjury.market.snapshots.table import SnapshotView
from newsjury.reading.extraction.tone_overrides import WHOLE_TEXT, settled
from newsjury.reading.extraction.wording import BODY_CHARS, Wording, examine
from newsjury.reading.impact import gist_of, mention_of
from newsjury.reading.linking import link
from newsjury.reading.model.classifier import Classification, TextModel, Tone
from newsjury.reading.official import Issuer
from newsjury.reading.text.headline import without_credits
from newsjury.reading.text.markup import plain_text
from newsjury.reading.text.words import Span

MAX_MENTIONS = 16
MARKUP_CHARS = 40_000
"""Enough of a marked-up body to yield `BODY_CHARS` of text."""
UNREAD = Tone(score=0.0, label="neutral", confidence=0.1)
"""The tone of a text in another language, or of one that tells its reader what to answer."""


class Text(NamedTuple):
    headline: str
    body: str = ""
    tickers: Iterable[str] = ()
    target: str | None = None
    """With this name, `tone` and `tone_label` are toward it."""


def read(
    model: TextModel,
    view: SnapshotView,
    headline: str,
    body: str = "",
    tickers: Iterable[str] = (),
    target: str | None = None,
) -> Reading:
    return read_all(model, view, [Text(headline, body, tickers, target)])[0]


def read_all(model: TextModel, view: SnapshotView, texts: Sequence[Text]) -> list[Reading]:
    """Faster than one by one, since the model runs texts of one length together."""
    skimmed = [_skim_with_target(view, text) for text in texts]
    answers = model.classify_all([(each.text, _spans(each, target)) for each, target in skimmed])
    readings = []
    for text, (wording, target), answer in zip(texts, skimmed, answers, strict=True):
        reading = _reading(wording, answer, target)
        if text.target and not target:
            reading = reading.model_copy(update={"flags": (*reading.flags, "target_not_found")})
        readings.append(reading)
    return readings


def start_of(body: str) -> str:
    """The part of a body that is read, as plain text."""
    return plain_text(body[:MARKUP_CHARS])[:BODY_CHARS]


def skim(
    view: SnapshotView,
    headline: str,
    body: str,
    tickers: Iterable[str],
    issuer: Issuer | None = None,
) -> Wording:
    """The cheap half of `read`, for plain text: enough to tell whether a story is wanted."""
    text = without_credits(headline)
    return examine(text, body, link(view, text, body, tuple(tickers))[:MAX_MENTIONS], issuer)


def interpret(model: TextModel, wordings: Sequence[Wording]) -> list[Reading]:
    """The other half, which asks the model."""
    answers = model.classify_all([(each.text, _spans(each)) for each in wordings])
    return list(map(_reading, wordings, answers))


def _skim_with_target(view: SnapshotView, text: Text) -> tuple[Wording, Span | None]:
    headline = plain_text(text.headline[:MARKUP_CHARS])[:MAX_HEADLINE_CHARS]
    wording = skim(view, headline, start_of(text.body), text.tickers)
    target = text.target and plain_text(text.target[:MAX_HEADLINE_CHARS])
    return wording, _find(view, wording, target) if target else None


def _spans(wording: Wording, target: Span | None = None) -> list[Span]:
    """The places toward which the model is asked for a tone."""
    return list(dict.fromkeys(filter(None, [*(each.span for each in wording.links), target])))


def _reading(wording: Wording, model_says: Classification, target: Span | None = None) -> Reading:
    tones = dict(zip(_spans(wording, target), model_says.target_tones, strict=True))

    def toward(span: Span | None) -> Tone:
        if wording.flags:
            return UNREAD
        if not span:
            return settled(model_says.tone, wording.leans.get(WHOLE_TEXT, 0))
        named = (wording.leans.get(each.ticker, 0) for each in wording.links if each.span == span)
        return settled(tones[span], next(named, 0))

    gist, tone = gist_of(wording, model_says), toward(target)
    return Reading(
        mentions=tuple(
            mention_of(each, toward(each.span), gist, wording) for each in wording.links
        ),
        tone=tone.score,
        tone_label=tone.label,
        confidence=tone.confidence,
        topic=model_says.topic,
        signal_type=gist.signal_type,
        is_event=gist.genre == "event",
        impact=gist.impact,
        flags=wording.flags,
        genre=gist.genre,
        happenings=gist.happenings,
        figures=wording.figures,
        authority=wording.authority,
        trades=wording.trades,
        stance=wording.stance,
        keywords=wording.keywords,
    )


def _find(view: SnapshotView, wording: Wording, target: str) -> Span | None:
    """Where the headline names the target, in these words or by another of its names."""
    pattern = rf"(?<!\w){re.escape(target)}(?!\w)"
    for flags in (re.NOFLAG, re.IGNORECASE):
        if found := re.search(pattern, wording.text, flags):
            return found.span()
    meant = {each.ticker for each in link(view, target, "", (target,))}
    return next((each.span for each in wording.links if each.ticker in meant), None)
