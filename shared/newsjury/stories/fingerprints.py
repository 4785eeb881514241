"""The hashes by which an item is recognised when it comes again."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, urlsplit

from newsjury.events.base import digest
from newsjury.events.item import Item
from newsjury.reading.text.headline import normalised

_TRACKING = re.compile(
    r"utm_\w*|mc_\w+|guce_\w+|fbclid|gclid|msclkid|yptr|ncid|cmpid|ref|ref_src|src|mod|cid|ocid"
    r"|guccounter|soc_\w+|smid|taid|\.?tsrc|amp|outputtype|feedtype|feedname|__source",
    re.IGNORECASE,
)
_HOST_PREFIX = re.compile(r"^(?:www|m|amp|mobile)\.")
_CACHE_SIZE = 256
"""Ingest needs an item's fingerprints to look it up, and again to remember it."""


def of_address(item: Item) -> tuple[str, ...]:
    return _of_address(item.url, item.source, item.source_id)


@lru_cache(maxsize=_CACHE_SIZE)
def _of_address(url: str | None, source: str | None, source_id: str | None) -> tuple[str, ...]:
    """A source's ids are its own: two sources may both count from 1."""
    url = canonical_url(url or "")
    by_id = source_id and digest("id", (source or "").casefold(), source_id)
    return tuple(filter(None, (by_id, url and digest("url", url))))


def of_headline(item: Item) -> str:
    return _of_headline(item.headline, item.source)


@lru_cache(maxsize=_CACHE_SIZE)
def _of_headline(headline: str, source: str | None) -> str:
    return digest("headline", normalised(headline, source))


def of_text(item: Item) -> str:
    return digest(item.headline, item.body)


def version_of(item: Item) -> float:
    return (item.updated_at or item.published_at or item.as_of).timestamp()


def canonical_url(url: str) -> str | None:
    """Without scheme, tracking parameters or fragment. None for a site's front page."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return url
    path = parts.path.rstrip("/").removesuffix("/amp")
    pairs = parse_qsl(parts.query, keep_blank_values=True) if parts.query else ()
    query = sorted(f"{name}={value}" for name, value in pairs if not _TRACKING.fullmatch(name))
    # Single-page sites address their articles by fragment.
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    if not (path or query or route):
        return None
    return f"{_HOST_PREFIX.sub('', parts.netloc.lower())}{path}?{'&'.join(query)}#{route}"
