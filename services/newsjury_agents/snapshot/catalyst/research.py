"""Stored web research, quoted for the thesis. It never moves the score."""

import datetime as dt
from typing import get_args

from newsjury.events.assessment import Finding, Theme
from newsjury.events.facts.research import Research, ResearchTopic
from newsjury.market.snapshots.table import SnapshotView
from newsjury.numbers import clamp
from newsjury_agents.assessment_builder import AssessmentBuilder

STALE, EXPIRED = dt.timedelta(days=7), dt.timedelta(days=30)
MAX_CHARS = 280
RESEARCH_WEIGHT = 0.4
"""A passage's direction is this share of its tone, since nobody has checked it."""
THEMES: dict[ResearchTopic, Theme] = {
    "narrative": "growth",
    "catalysts": "earnings",
    "debates": "risk",
    "positioning": "flow",
    "comparable_cases": "sector",
}


def research_findings(view: SnapshotView, draft: AssessmentBuilder) -> list[Finding]:
    """Per topic, the passage with the strongest tone on the latest day that has one."""
    rows = view.rows(Research, draft.ticker)
    recent = [row for row in rows if view.today - row.known_at.date() <= EXPIRED]
    recent.sort(key=lambda row: (row.known_at.date(), abs(row.tone)))
    best = {row.topic: row for row in recent}
    return [_quoted(view, draft, best[topic]) for topic in get_args(ResearchTopic) if topic in best]


def _quoted(view: SnapshotView, draft: AssessmentBuilder, row: Research) -> Finding:
    date = row.known_at.date()
    citation = row.cite(stale=view.today - date > STALE, url=row.url)
    passage = " ".join(row.text[: 2 * MAX_CHARS].split())
    passage = passage if len(passage) <= MAX_CHARS else f"{passage[:MAX_CHARS]}..."
    text = f'Web research of {date} on {row.topic.replace("_", " ")}, unchecked: "{passage}"'
    # A sentence is quoted only if its figures are among the values.
    draft.note(f"research_{row.topic}", text)
    draft.cite(citation)
    direction = clamp(RESEARCH_WEIGHT * row.tone / (1 + citation.stale))
    return Finding(text=text, theme=THEMES[row.topic], direction=direction, citation=citation)
