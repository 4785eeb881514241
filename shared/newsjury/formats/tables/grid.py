"""Cells in rows and columns, before they are given a meaning."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from newsjury.formats.values.options import DecimalMark


@dataclass(frozen=True)
class Body:
    """The data rows of a grid."""

    lines: Sequence[int]
    """Where each row starts in its file."""
    cells: Callable[[int], Sequence[Any]]
    """The cells of a column, by its position."""
    damage: Mapping[int, str] = field(default_factory=dict)
    """Why a row cannot be trusted, by its position."""
    footer: Sequence[str] = ()


@dataclass(frozen=True)
class Grid:
    """A header, and a body that is parsed only when needed, so that recognising is cheap."""

    columns: tuple[str, ...] = ()
    body: Callable[[], Body] = lambda: Body((), lambda _: ())
    unit: str = "line"
    """What the numbers in `Body.lines` count."""
    title: tuple[str, ...] = ()
    usual_mark: DecimalMark | None = "point"
    """How 1.234 is read when no other cell tells; None if that is anyone's guess."""
