"""Small helpers for text that is shown to people."""

import re
from collections.abc import Sequence

# Control characters start escape sequences, and direction marks reorder what follows them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Text from outside, as one line that a terminal or a chat shows as it is."""
    return _UNSAFE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def listed(names: Sequence[str]) -> str:
    """Joins names as in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
