"""Text as a list of words that phrases can be matched against."""

import re
from collections.abc import Sequence
from typing import NamedTuple

Span = tuple[int, int]

START, END, COMPANY, NUMBER = "^", "$", "@", "#"

_TOKEN = re.compile(
    # Most tokens are plain words, which are taken with their space before anything else is tried.
    r"(?!US|Inc|Corp|Ltd|(?i:cannot))(?P<plain>[A-Za-z]++)(?: (?![-–])|$)"
    r"|(?! (?![-–]))(?:"  # Only a dash starts at a space.
    r"(?P<us>\bU\.S\.?(?!\w)|\bUS\b(?!\$))"
    r"|(?P<uk>\bU\.K\.?(?!\w))"
    r"|(?P<quarter>\b(?i:q[1-4]|[1-4]q|h[12])(?:\d\d)?\b)"
    r"|(?P<number>\d+(?:[.,]\d+)*(?i:bn|bln|mn|mln|[kmbt])?\b)"
    r"|(?P<negation>\b(?i:[a-z]{2,6}n['’]t|cannot)\b)"
    r"|(?P<skipped>['’][sS]\b|\((?:[A-Za-z]{2,12}: ?)?[A-Z][A-Z.]{0,6}\)"
    r"|\b(?:Inc|Corp|Ltd|Co|N\.V|[Vv]s|No|Mr|Ms|Dr|St|Jr|[Aa]dj)\.|\b(?:Inc|Corp|Ltd)\b)"
    r"|(?P<dash>\s[-–]+\s|[—|])"
    r"|(?P<stop>(?<=[a-z\d]{2})\.(?=\s+[A-Z]))"
    r"|[^\W_]+|[:;,?%])"
)
_STANDS_FOR: dict[str | None, str] = {
    "us": "usa",
    "uk": "uk",
    "quarter": "quarter",
    "number": NUMBER,
    "negation": "not",
    "dash": ";",
    "stop": ".",
}


class Words(NamedTuple):
    """Lower-case words between START and END. A company is COMPANY, and a number NUMBER."""

    tokens: tuple[str, ...]
    offsets: tuple[int, ...]
    """Where each token starts in the text."""


def words_of(text: str, companies: Sequence[Span] = ()) -> Words:
    """Companies are masked, so that a name such as Best Buy is not read as wording."""
    tokens, offsets = [START], [-1]

    def add(start: int, end: int, closing: str) -> None:
        for match in _TOKEN.finditer(text, start, end):
            kind = match.lastgroup
            if kind != "skipped":
                tokens.append(_STANDS_FOR.get(kind) or match[kind or 0].lower())
                offsets.append(match.start())
        tokens.append(closing)
        offsets.append(end)

    position = 0
    for start, end in sorted(companies):
        if start >= position:
            add(position, start, COMPANY)
            position = end
    add(position, len(text), END)
    return Words(tuple(tokens), tuple(offsets))
