"""What an official document says about itself beyond its title: who issued it, in what form."""

from typing import NamedTuple

from newsjury.events.base import NewsKind
from newsjury.events.reading import Stage
from newsjury.reading.taxonomy import AUTHORITIES

FORMS: dict[str, Stage] = {
    "Rule": "done",
    "Presidential Document": "done",
    "Proposed Rule": "proposed",
    "Notice": "background",
}
"""The Federal Register's types of document, with which the body of such an item begins."""


class Issuer(NamedTuple):
    authority: str | None = None
    stage: Stage | None = None


def issuer_of(kind: NewsKind, url: str | None, body: str) -> Issuer | None:
    """None unless the item is itself a policy document."""
    if kind != "policy":
        return None
    host = "." + (url or "").lower().partition("//")[2].partition("/")[0]
    named = (name for name, row in AUTHORITIES.items() if host.endswith(row.hosts))
    form = body.partition(",")[0].partition(".")[0]
    return Issuer(next(named, None), FORMS.get(form))
