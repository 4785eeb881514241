"""The Federal Register's documents API."""

import datetime as dt

from newsjury.formats.news.fields import Fields
from newsjury.formats.news.stories import provider
from newsjury.formats.tables.table import Row
from newsjury.formats.values.zones import EASTERN

ISSUE_IS_ONLINE_AT = dt.time(6, tzinfo=EASTERN)


def _amend(row: Row, fields: Fields) -> Fields:
    day = row.date("publication_date")
    listed = row.raw("agencies")
    agencies = [
        agency["name"]
        for agency in (listed if isinstance(listed, list) else ())
        if isinstance(agency, dict) and agency.get("name")
    ]
    # Whether a rule is proposed or final, and whose it is, is in no text of the document.
    origin = ", ".join(filter(None, [row.text("type"), *agencies]))
    return {
        "id": row.text("document_number"),
        "published_at": day and dt.datetime.combine(day, ISSUE_IS_ONLINE_AT),
        "body": ". ".join(filter(None, [origin, fields["body"]])),
        "source": "Federal Register",
        "kind": "policy",
    }


FORMAT = provider(
    "Federal Register", ("title", "document_number", "publication_date"), _amend, EASTERN
)
