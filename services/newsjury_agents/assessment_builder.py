"""Collects the parts of one assessment, so that its sentences can only quote its own values."""

from functools import lru_cache
from typing import Any

from newsjury.events.assessment import Assessment, Cell, Citation, Finding, Theme, Value
from newsjury.events.values import Figure
from newsjury.numbers import clamp

MAX_FINDINGS = 6


class AssessmentBuilder:
    def __init__(self, ticker: str) -> None:
        self.ticker = ticker
        self._values: dict[str, Value] = {}
        self._cells: dict[str, Cell] = {}
        self._flags: dict[str, None] = {}
        self._citations: list[Citation] = []
        self._findings: list[Finding] = []
        self._tables: dict[str, tuple[dict[str, Cell], ...]] = {}

    def note(self, name: str, value: Cell, unit: str | None = None, digits: int = 1) -> None:
        """Records a value. None, for an unknown one, is left out."""
        if value is not None:
            cell = self._cells[name] = rounded(value, digits)
            self._values[name] = _value(name, cell, unit)

    def note_figure(self, figure: Figure, value: float | None) -> None:
        """Records a value that a rule reads."""
        self.note(figure.name, value, figure.unit)

    def say(
        self, template: str, theme: Theme, direction: float, citation: Citation | None = None
    ) -> None:
        """Adds a finding. `{name}` in the template stands for a value that was noted before."""
        text = template.format_map(self._cells)
        self._findings.append(
            Finding(text=text, theme=theme, direction=clamp(direction), citation=citation)
        )

    def flag(self, *flags: str) -> None:
        self._flags |= dict.fromkeys(flags)

    def cite(self, *citations: Citation) -> None:
        self._citations += citations

    def table(self, name: str, rows: list[dict[str, Cell]]) -> None:
        if rows:
            self._tables[name] = tuple(rows)

    def assessment(self, score: float, confidence: float, **typed_fields: Any) -> Assessment:
        strongest = sorted(self._findings, key=lambda finding: -abs(finding.direction))
        return Assessment(
            ticker=self.ticker,
            score=clamp(score),
            confidence=clamp(confidence, 0, 1),
            values=tuple(self._values.values()),
            flags=tuple(self._flags),
            citations=tuple(dict.fromkeys(self._citations)),
            findings=tuple(strongest[:MAX_FINDINGS]),
            tables=self._tables,
            **typed_fields,
        )


@lru_cache(maxsize=4_096, typed=True)
def _value(name: str, value: Cell, unit: str | None) -> Value:
    """Cached, because most values recur from one assessment to the next."""
    return Value(name=name, value=value, unit=unit)


def rounded(value: Cell, digits: int = 1) -> Cell:
    """A float to so many decimals, and never -0.0. Anything else stays as it is."""
    if not isinstance(value, float):
        return value
    return round(float(value), digits) + 0.0 if digits else round(value)
