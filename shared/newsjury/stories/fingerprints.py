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
_ITEMS_IN_HAND = 256
"""An item's marks are cached, since it is looked up and soon after remembered."""


def fingerprints_of(item: Item) -> tuple[str, ...]:
    return _marks(item.url, item.source, item.source_id)


@lru_cache(maxsize=_ITEMS_IN_HAND)
def _marks(url: str | None, source: str | None, source_id: str | None) -> tuple[str, ...]:
    """A source's ids are its own: two sources may both count from 1."""
    url = canonical_url(url or "")
    by_id = source_id and digest("id", (source or "").casefold(), source_id)
    return tuple(mark for mark in (by_id, url and digest("url", url)) if mark)


def headline_fingerprint(item: Item) -> str:
    return _headline_mark(item.headline, item.source)


@lru_cache(maxsize=_ITEMS_IN_HAND)
def _headline_mark(headline: str, source: str | None) -> str:
    return digest("headline", normalised(headline, source))


def text_fingerprint(item: Item) -> str:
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
