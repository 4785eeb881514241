"""The geometry of the report's charts. The template draws it as SVG."""

import datetime as dt
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from newsjury.market.prices import Column
from newsjury_embedded.backtest.portfolio import Days

LEFT, RIGHT, TOP, BOTTOM = 50, 18, 14, 26
TICKS = 8


class Mark(NamedTuple):
    kind: str
    x: float
    y: float
    title: str


class Chart(NamedTuple):
    width: int
    height: int
    lines: list[str]
    """The points of each polyline."""
    levels: list[tuple[float, str]]
    dates: list[tuple[float, str]]
    marks: list[Mark]


def line_chart(
    days: Days,
    lines: Sequence[Column],
    size: tuple[int, int],
    unit: str = "",
    events: Iterable[tuple[dt.date, str, str]] = (),
) -> Chart:
    """Each event is a date, a kind and a title, and is marked on the first line."""
    width, height = size
    low, high = float(np.min(lines)), float(np.max(lines))
    margin = 0.1 * (high - low) or 0.01 * abs(high) or 1.0
    low, high = low - margin, high + margin
    xs = np.linspace(LEFT, width - RIGHT, len(days)).round(1).tolist()

    def ys(values: Column) -> list[float]:
        return list(np.interp(values, (low, high), (height - BOTTOM, TOP)).round(1).tolist())

    step = _round_step((high - low) / TICKS)
    levels = np.arange(math.ceil(low / step), math.floor(high / step) + 1, dtype=np.float64) * step
    digits = max(0, -math.floor(math.log10(step)))
    first = ys(lines[0])
    places = [(int(days.searchsorted(np.datetime64(d))), kind, title) for d, kind, title in events]
    return Chart(
        width,
        height,
        lines=[" ".join(f"{x},{y}" for x, y in zip(xs, ys(line), strict=True)) for line in lines],
        levels=[(y, f"{v:,.{digits}f}{unit}") for y, v in zip(ys(levels), levels, strict=True)],
        dates=[(xs[at], label) for at, label in _date_ticks(days, width // 110)],
        marks=[Mark(kind, xs[at], first[at], title) for at, kind, title in places if at < len(xs)],
    )


def _round_step(minimum: float) -> float:
    power = 10.0 ** math.floor(math.log10(minimum))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= minimum)


def _date_ticks(days: Days, max_ticks: int) -> list[tuple[int, str]]:
    """The starts of months, or single days in a short span."""
    months = days.astype("datetime64[M]")
    starts = (np.flatnonzero(months[1:] != months[:-1]) + 1).tolist()
    places, dates = (starts, months) if len(starts) > 2 else (list(range(len(days) - 1)), days)
    return [(at, str(dates[at])) for at in places[:: math.ceil(len(places) / max_ticks) or 1]]
