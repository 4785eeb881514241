"""Text as a list of words that phrases can be matched against."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

Span = tuple[int, int]

START, END, COMPANY, NUMBER = "^", "$", "@", "#"

_TOKEN = re.compile(
    r"(?! (?![-–]))(?:"  # Only a dash starts at a space, so the rest need not be tried there.
    r"(?P<us>\bU\.S\.?(?!\w)|\bUS\b(?!\$))"
    r"|(?P<quarter>\b(?i:q[1-4]|[1-4]q|h[12])(?:\d\d)?\b)"
    r"|(?P<number>\d+(?:[.,]\d+)*(?i:bn|bln|mn|mln|[kmbt])?\b)"
    r"|(?P<negation>\b(?i:[a-z]{2,6}n['’]t|cannot)\b)"
    r"|(?P<skipped>['’][sS]\b|\((?:[A-Za-z]{2,12}: ?)?[A-Z][A-Z.]{0,6}\)"
    r"|\b(?:Inc|Corp|Ltd|Co|N\.V|[Vv]s|No|Mr|Ms|Dr|St|Jr|[Aa]dj)\.|\b(?:Inc|Corp|Ltd)\b)"
    r"|(?P<dash>\s[-–]+\s|[—|])"
    r"|(?P<stop>(?<=[a-z\d]{2})\.(?=\s+[A-Z]))"
    r"|[^\W_]+|[:;,?%])"
)
_STANDS_FOR = {
    "us": "usa",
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
    found = [(START, -1)]
    position = 0
    for start, end in sorted(companies):
        if start >= position:
            found += [*_tokens(text, position, start), (COMPANY, start)]
            position = end
    found += [*_tokens(text, position, len(text)), (END, len(text))]
    tokens, offsets = zip(*found, strict=True)
    return Words(tokens, offsets)


def _tokens(text: str, start: int, end: int) -> Iterator[tuple[str, int]]:
    for match in _TOKEN.finditer(text, start, end):
        if match.lastgroup is None:
            yield match[0].lower(), match.start()
        elif match.lastgroup != "skipped":
            yield _STANDS_FOR[match.lastgroup], match.start()
