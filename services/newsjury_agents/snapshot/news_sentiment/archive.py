"""A company's archived stories, filings and suspensions, as documents of one shape."""

import datetime as dt
import re
from typing import NamedTuple

from newsjury.events.assessment import Citation
from newsjury.events.facts.company import Filing
from newsjury.events.facts.context import Article
from newsjury.events.facts.prices import Halt
from newsjury.market.filers import filed_by
from newsjury.market.snapshots import SnapshotView

WINDOW = dt.timedelta(days=60)
NEWEST_ARTICLES = 150

EVENTS = {
    "1.03": ("bankruptcy or receivership", -1.0),
    "4.02": ("earlier accounts can no longer be relied on", -0.9),
    "2.04": ("a debt falls due early", -0.7),
    "3.01": ("a notice about its listing", -0.6),
    "2.06": ("a material impairment", -0.6),
    "1.05": ("a material cybersecurity incident", -0.5),
    "2.05": ("restructuring costs", -0.3),
    "4.01": ("a change of auditor", -0.3),
    "2.02": ("results", 0.0),
    "2.01": ("an acquisition or disposal completed", 0.0),
    "1.01": ("a material agreement", 0.0),
    "1.02": ("a material agreement ended", 0.0),
    "5.01": ("a change of control", 0.0),
    "5.02": ("a change of directors or officers, or of their pay", 0.0),
    "NT": ("a report will be late", -0.6),
    "10-K": ("the annual report", 0.0),
    "20-F": ("the annual report", 0.0),
    "10-Q": ("the quarterly report", 0.0),
}
"""By an 8-K's item or a form's first word: what it announces, and its tone. The worst is first."""
SUSPENSION_TONE = -0.4

_FOR_NEWS = re.compile(r"\bnews\b|^T[123]\b", re.IGNORECASE)


class Document(NamedTuple):
    title: str
    text: str
    citation: Citation
    tone: float | None = None
    """Known from its kind. None for a story, whose words must be read."""


def articles(view: SnapshotView, ticker: str) -> list[Document]:
    since = view.today - WINDOW
    latest = {each.identity(): each for each in view.history(Article, ticker)[-NEWEST_ARTICLES:]}
    return [
        Document(each.headline, each.text, each.cite(url=each.url))
        for each in latest.values()
        if each.known_at.date() >= since
    ]


def notices(view: SnapshotView, ticker: str) -> list[Document]:
    """Filings that announce something, and suspensions."""
    return view.cached(_notices, ticker)


def _notices(view: SnapshotView, ticker: str) -> list[Document]:
    since = view.today - WINDOW
    filed = {f.identity(): f for f in filed_by(view, Filing, ticker) if f.known_at.date() >= since}
    halts = [halt for halt in view.rows(Halt, ticker) if halt.halted_at.date() >= since]
    return list(filter(None, [*map(_filing, filed.values()), *map(_suspension, halts)]))


def _filing(filing: Filing) -> Document | None:
    keys = (*filing.items, filing.form.partition(" ")[0])
    events = [event for key, event in EVENTS.items() if key in keys]
    what = "; ".join(words for words, _ in events[:2]) or filing.title
    if not what:
        return None
    tone = min((tone for _, tone in events), default=0.0)
    return Document(f"Form {filing.form}: {what}", "", filing.cite(url=filing.url), tone)


def _suspension(halt: Halt) -> Document | None:
    """A pause for volatility or for an announcement says nothing of what comes."""
    if halt.pause or _FOR_NEWS.search(halt.reason):
        return None
    title = f"Trading suspended: {halt.reason}" if halt.reason else "Trading suspended"
    return Document(title, "", halt.cite(url=halt.url), SUSPENSION_TONE)
