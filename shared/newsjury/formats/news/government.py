"""What a story's address says about it: who issued it, and when the Federal Reserve did."""

import datetime as dt
import re

from newsjury.formats.news.fields import Fields
from newsjury.formats.values.zones import EASTERN

FED_RELEASES_AT = dt.time(14, tzinfo=EASTERN)
MINUTES_FOLLOW_AFTER = dt.timedelta(weeks=3)

_HOST = re.compile(r"https?://([\w.-]+)", re.IGNORECASE)
_OFFICIAL = re.compile(
    r"(?:^|\.)(?:gov|gov\.[a-z]{2}|go\.(?:id|jp|kr)|gouv\.fr|gc\.ca|europa\.eu|boj\.or\.jp"
    r"|bankofengland\.co\.uk|bankofcanada\.ca|bundesbank\.de|snb\.ch|newyorkfed\.org)$"
)
_FED_DOCUMENT = re.compile(r"\b(fomcminutes|monetary)(\d{8})")


def amendments(fields: Fields, is_dated_by_day: bool) -> Fields:
    url = (fields["url"] or "").lower()
    host = found[1] if (found := _HOST.match(url)) else ""
    if url and not _OFFICIAL.search(host):
        return {}
    document = _FED_DOCUMENT.search(f"{url} {fields['id']}")
    if not (url or document):
        return {}
    is_filing = host.endswith("sec.gov") and "/edgar/" in url
    changes = {
        "kind": fields["kind"] or ("filing" if is_filing else "policy"),
        "source": fields["source"] or host.removeprefix("www."),
    }
    if document and (time := _release(document, fields["published_at"], is_dated_by_day)):
        changes["published_at"] = time
    return changes


def _release(
    document: re.Match[str], stated: dt.datetime | None, is_dated_by_day: bool
) -> dt.datetime | None:
    """Archives date minutes at their meeting, which is also the date in their address."""
    day = dt.date.fromisoformat(document[2])
    if stated is None or abs((stated.date() - day).days) > 1:
        return None
    if document[1] == "fomcminutes":
        return dt.datetime.combine(day + MINUTES_FOLLOW_AFTER, FED_RELEASES_AT)
    return dt.datetime.combine(day, FED_RELEASES_AT) if is_dated_by_day else None
