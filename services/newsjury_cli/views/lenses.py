"""A card's two lenses, side by side with their reasons."""

from rich.console import Group
from rich.text import Text

from newsjury.events.card import Card
from newsjury_cli.views.card_parts import coloured, company
from newsjury_cli.views.plain_table import plain_table


def lenses(card: Card) -> Group:
    rows = [
        (
            name,
            coloured(lens.rating),
            f"{lens.score:+.2f}",
            f"{lens.composite_1_10}/10",
            f"{lens.confidence:.2f}",
            lens.reasoning,
        )
        for name, lens in (("Investment", card.investment), ("Momentum", card.momentum))
        if lens
    ]
    headings = ("Lens", "Rating", "Score", "Composite", "Confidence", "Why")
    return Group(company(card), plain_table(headings, rows), Text())
