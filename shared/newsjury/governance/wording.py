"""How prices are written on cards and in reports."""

import math

CENTS_FROM = 2.0
"""Below this price, cents are too coarse to tell a stop from an entry."""


def decimals(price: float) -> int:
    """Cents, or four significant digits for a penny stock."""
    return 2 if price >= CENTS_FROM or price <= 0 else 3 - math.floor(math.log10(price))


def price_text(price: float) -> str:
    text = f"{price:,.{decimals(price)}f}"
    return text.removesuffix(".00") if price >= 1_000 else text
