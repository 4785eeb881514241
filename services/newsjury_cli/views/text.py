"""Text from outside, made safe for a terminal."""

from rich.text import Text

from newsjury.text import printable


def safe(text: str, style: str = "") -> Text:
    """One line that is never read as markup or as terminal commands."""
    return Text(printable(text), style=style)
