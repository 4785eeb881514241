"""What a web search found about a company."""

from typing import Literal

from pydantic import Field

from newsjury.events.base import Score
from newsjury.events.facts.base import Fact

ResearchTopic = Literal["narrative", "catalysts", "debates", "positioning", "comparable_cases"]


class Research(Fact):
    """One passage from one page, known from when it was fetched."""

    kind = "research"
    key_fields = ("topic", "url")

    topic: ResearchTopic
    text: str = Field(min_length=1)
    """Plain text."""
    url: str = Field(pattern=r"^https?://[^\s/]\S*$", max_length=2_000)
    tone: Score = 0.0
    """Toward the subject. It decides whether the passage joins the bull case or the bear case."""
