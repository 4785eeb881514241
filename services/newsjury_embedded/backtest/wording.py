"""Figures as the terminal and the report both write them."""

from newsjury_embedded.backtest.intervals import Interval

ENDINGS = {
    "won": "at the target",
    "stopped": "at the stop",
    "expired": "at the time stop",
    "avoided": "on an AVOID",
    "open": "still open",
}


def rate(fraction: float | None) -> str:
    return "—" if fraction is None else f"{fraction:.0%}"


def change(fraction: float, digits: int = 2) -> str:
    return f"{round(100 * fraction, digits) + 0.0:+,.{digits}f}%"


def rate_range(interval: Interval | None) -> str:
    return f"{100 * interval[0]:.0f} to {100 * interval[1]:.0f}" if interval else ""


def change_range(interval: Interval | None) -> str:
    return " to ".join(change(end).removesuffix("%") for end in interval) if interval else ""


def trades(endings: dict[str, int]) -> str:
    total = sum(endings.values())
    if not total:
        return "No BUY was filled."
    ends = ", ".join(f"{endings[key]:,} {how}" for key, how in ENDINGS.items() if key in endings)
    return f"{total:,} trade{'s' * (total > 1)}: {ends}."
