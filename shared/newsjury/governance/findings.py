"""The agents' sentences that a card may quote: cited, known in time, and true to the values."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

from newsjury.events.assessment import Assessment, Citation, Finding

MAX_CITATIONS = 3
"""For each quoted sentence. The agent's own assessment has them all."""
WORTH_QUOTING = 0.1
"""A finding with less direction than this would be filler."""
MAX_FINDINGS = 8
MAX_CHARS = 600
SCALES = (1, 0.01, 1e3, 1e6, 1e9, 1e12)
"""A sentence may give a fraction in percent, or 1,200,000 as 1.2M."""

# Not a figure: part of a name (Q3), or the length of a window (52-week).
_FIGURE = re.compile(r"(?<![\w.])\d++(?:,\d{3})*+(?:\.\d++)?+(?!-[a-z])")


@dataclass(frozen=True, slots=True, eq=False)
class Quotable:
    """Equal only to itself, which makes it a quick key for what is built from it."""

    agent_id: str
    finding: Finding
    strength: float
    """The finding's direction times its agent's confidence."""
    citations: tuple[Citation, ...]


@dataclass(frozen=True, slots=True)
class _Itself:
    """An assessment as a key. Agents give the same object for as long as their data stands."""

    assessment: Assessment = field(compare=False)
    identity: int


def quotable_findings(
    assessments: Mapping[str, Assessment], as_of: datetime, weakest: float = 0.0
) -> list[Quotable]:
    """Strongest first, and none with less direction than `weakest`."""
    found: list[Quotable] = []
    for agent, assessment in assessments.items():
        if assessment.findings and (latest := _latest_evidence(assessment, as_of)):
            found += _quotable(agent, _Itself(assessment, id(assessment)), latest, weakest)
    return sorted(found, key=lambda each: -abs(each.strength))


def _latest_evidence(assessment: Assessment, as_of: datetime) -> datetime | None:
    """The same citations are known at this time as at `as_of`, but it changes less often."""
    cited = [*assessment.citations, *[each.citation for each in assessment.findings]]
    return max([each.known_at for each in cited if each and each.known_at <= as_of], default=None)


@lru_cache(maxsize=512)
def _quotable(agent: str, key: _Itself, as_of: datetime, weakest: float) -> tuple[Quotable, ...]:
    assessment = key.assessment
    telling = [
        each for each in assessment.findings[:MAX_FINDINGS] if abs(each.direction) >= weakest
    ]
    if not telling:
        return ()
    shared, values = known_citations(assessment, as_of), _figures_in_values(assessment)
    found = []
    for finding in telling:
        own = finding.citation
        citations = shared if own is None else (own,) * (own.known_at <= as_of)
        if citations and _is_grounded(finding.text, values):
            strength = finding.direction * assessment.confidence
            found.append(Quotable(agent, finding, strength, citations))
    return tuple(found)


def known_citations(assessment: Assessment, as_of: datetime) -> tuple[Citation, ...]:
    """One of each kind of the company's own data; other companies' only where it has none."""
    known = [each for each in assessment.citations if each.known_at <= as_of]
    by_kind: dict[str, Citation] = {}
    for each in [each for each in known if each.subject == assessment.ticker] or known:
        by_kind.setdefault(each.kind, each)
    return tuple(by_kind.values())[:MAX_CITATIONS]


def _is_grounded(text: str, values: set[float]) -> bool:
    if not 0 < len(text) <= MAX_CHARS:
        return False
    for figure, decimals in _figures(text):
        if figure not in values and not _is_rounded_from(values, figure, decimals):
            return False
    return True


def _is_rounded_from(values: set[float], figure: float, decimals: int) -> bool:
    slack = 0.5000001 / 10**decimals
    return any(
        (figure - slack) * scale <= value <= (figure + slack) * scale
        for scale in SCALES
        for value in values
    )


def _figures_in_values(assessment: Assessment) -> set[float]:
    figures: set[float] = set()
    for each in assessment.values:
        value = each.value
        if isinstance(value, str):
            figures.update(figure for figure, _ in _figures(value[:MAX_CHARS]))
        elif value is not None and value is not True and value is not False:
            figures.add(abs(value))
    return figures


@lru_cache(maxsize=8192)
def _figures(text: str) -> tuple[tuple[float, int], ...]:
    """Each figure without its sign, and how many decimals it has."""
    return tuple(
        (float(figure.replace(",", "")), min(len(figure.partition(".")[2]), 12))
        for figure in _FIGURE.findall(text)
    )
