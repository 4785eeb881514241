"""RSS and Atom."""

import io
import re
from collections.abc import Iterator
from typing import Any

from newsjury.errors import UserError
from newsjury.formats.files.source import Source
from newsjury.formats.news.fields import Fields
from newsjury.formats.news.stories import NewsFormat, Story, stories

OPENING_CHARS = 4_000

_ROOT = re.compile(r"<(?:\w+:)?(?:rss|feed|RDF)[\s>]")
_TICKER_SCHEME = re.compile(r"symbol|ticker|stock", re.IGNORECASE)


def is_feed(source: Source) -> bool:
    opening = source.text[:OPENING_CHARS].lstrip()
    # Nasdaq's list of halts is a feed in form only: it is market data.
    return opening.startswith("<") and bool(_ROOT.search(opening)) and "xmlns:ndaq" not in opening


def entries(source: Source) -> list[Fields]:
    """Each entry under the usual column names, with its feed's title as the source."""
    import feedparser  # Slow to import, and most runs read no feed.

    if "<!ENTITY" in source.text:
        raise UserError("the XML declares entities, which are not read")
    # Given a string or bytes, feedparser may take them for an address or a path and open that.
    parsed = feedparser.parse(
        io.BytesIO(source.text.lstrip().encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        resolve_relative_uris=False,
        sanitize_html=False,
    )
    if parsed.bozo:
        source.notice(f"not well-formed XML, so entries may be missing: {parsed.bozo_exception}")
    return [_fields(dict(entry), parsed.feed.get("title")) for entry in parsed.entries]


def _fields(entry: dict[str, Any], feed_title: str | None) -> Fields:
    # Dates are taken as written: feedparser reads an unknown zone as UTC silently.
    published, updated = entry.get("published") or entry.get("updated"), entry.get("updated")
    return {
        "headline": entry.get("title") or entry.get("summary"),
        "published_at": published,
        "updated_at": updated if updated != published else None,
        "id": entry.get("id"),
        "url": entry.get("link"),
        "summary": entry.get("summary"),
        "content": next((part.get("value") for part in entry.get("content", ())), None),
        "source": entry.get("source", {}).get("title") or feed_title,
        "tickers": [
            tag.get("term")
            for tag in entry.get("tags", ())
            if _TICKER_SCHEME.search(tag.get("scheme") or "")
        ],
    }


def _read(source: Source) -> Iterator[Story]:
    return stories(source, source.records(entries(source)), is_markup=True)


FORMAT = NewsFormat("RSS or Atom feed", is_feed, _read)
