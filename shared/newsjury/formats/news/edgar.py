"""The SEC's Atom feeds of filings."""

import re
from collections.abc import Iterator

from newsjury.formats.files.source import Source
from newsjury.formats.news.feeds import entries, is_feed
from newsjury.formats.news.fields import Fields
from newsjury.formats.news.stories import NewsFormat, Story, stories
from newsjury.formats.tables.table import Row
from newsjury.reading.text.markup import plain_text

THIRD_PARTY_ROLES = ("Reporting", "Filed by")

_PARTY = re.compile(r"(?P<name>.+) \((?P<cik>\d{10})\)(?: \((?P<role>[\w ]+)\))?")
_ITEM = re.compile(r"Item \d+\.\d+: ")
_MAX_TITLE_CHARS = 500


def _recognises(source: Source) -> bool:
    return is_feed(source) and "urn:tag:sec.gov" in source.text


def _read(source: Source) -> Iterator[Story]:
    """A filing is listed once for each party to it. The company's entry stands for them all."""
    records = entries(source)
    with_company = {record["id"] for record in records if not _is_third_party(record)}

    def amend(row: Row, fields: Fields) -> Fields | None:
        if _is_third_party(fields) and fields["id"] in with_company:
            return None
        form, party = _form_and_party(fields)
        own: Fields = {"kind": "filing", "source": "SEC EDGAR"}
        if party:
            events = [text.strip() for text in _ITEM.split(plain_text(fields["body"] or ""))[1:2]]
            own["headline"] = ": ".join([f"Form {form} filed for {party['name']}", *events])
            own["tickers"] = list(filter(None, [source.directory.by_cik(party["cik"])]))
        return own

    return stories(source, source.records(records), amend, is_markup=True)


def _form_and_party(fields: Fields) -> tuple[str, re.Match[str] | None]:
    """One company's feed names it in its own title, not in each entry's."""
    form, _, rest = (fields["headline"] or "")[:_MAX_TITLE_CHARS].partition(" - ")
    feed_title = (fields["source"] or "")[:_MAX_TITLE_CHARS]
    return form.strip(), _PARTY.fullmatch(rest) or _PARTY.fullmatch(feed_title)


def _is_third_party(fields: Fields) -> bool:
    _, party = _form_and_party(fields)
    return party is not None and party["role"] in THIRD_PARTY_ROLES


FORMAT = NewsFormat("SEC EDGAR feed", _recognises, _read)
