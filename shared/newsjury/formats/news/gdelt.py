"""GDELT's article lists. Its time is when it saw a story, which may be after publication."""

import re
from datetime import UTC

from newsjury.formats.news.fields import Fields
from newsjury.formats.news.stories import provider
from newsjury.formats.tables.table import Row

# GDELT sets punctuation apart: "up 3 . 5 %, says Acme ( NYSE : ACME )".
_SPACED = re.compile(r"(?<=\d) \. (?=\d)|(?<=\d) , (?=\d{3}\b)| [,;:.?!%)]|[($] ")


def _amend(row: Row, fields: Fields) -> Fields:
    return {"headline": _SPACED.sub(lambda found: found[0].strip(), fields["headline"] or "")}


FORMAT = provider("GDELT articles", ("title", "seendate"), _amend, UTC)
