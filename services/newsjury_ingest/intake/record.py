"""An item's own fields: its id, its text cut to size, and the flags on its dates."""

import datetime as dt
import json
from typing import Any

from pydantic import JsonValue

from newsjury.events.base import digest
from newsjury.events.news import MAX_HEADLINE_CHARS, NewsItem
from newsjury.reading.reader import start_of
from newsjury.reading.text.markup import plain_text

STALE_AFTER = dt.timedelta(hours=6)
MAX_URL_CHARS = 2_000
MAX_NAME_CHARS = 200
METADATA_BYTES = 16_000

_canonical = json.JSONEncoder(sort_keys=True, default=str).encode


def item_id(news: NewsItem, as_of: dt.datetime) -> str:
    """Leaves `received_at` out, so that a replay and a historical publish agree."""
    content = news.model_dump(exclude={"received_at", "schema_version"}, exclude_defaults=True)
    return digest(_canonical(content), as_of.isoformat())


def own_fields(news: NewsItem, as_of: dt.datetime) -> dict[str, Any]:
    """The fields that come from the news alone. Each item starts a story of its own."""
    metadata = _fitting(news.metadata)
    url_fits = len(news.url or "") <= MAX_URL_CHARS
    dated = max(filter(None, (news.published_at, news.updated_at)), default=None)
    flags = {
        "undated": news.kind != "review" and news.published_at is None,
        "stale_news": news.kind != "review" and dated and as_of - dated > STALE_AFTER,
        "metadata_cut": len(metadata) < len(news.metadata),
        "url_dropped": not url_fits,
    }
    return {
        "id": (own_id := item_id(news, as_of)),
        "story_id": own_id,
        "as_of": as_of,
        "kind": news.kind,
        "headline": plain_text(news.headline)[:MAX_HEADLINE_CHARS],
        "body": start_of(news.body or ""),
        "url": _encodable(news.url) if news.url and url_fits else None,
        "source": plain_text(news.source[:MAX_NAME_CHARS]) if news.source else None,
        "source_id": _short_id(news.id) if news.id else None,
        "published_at": news.published_at,
        "updated_at": news.updated_at,
        "metadata": metadata,
        "flags": tuple(flag for flag, holds in flags.items() if holds),
    }


def _fitting(metadata: dict[str, JsonValue]) -> dict[str, JsonValue]:
    """Whole entries, the smallest first, for as long as they fit and can be written as JSON."""
    sizes = {name: _size(name, value) for name, value in metadata.items()}
    kept, room = set(), METADATA_BYTES
    for name in sorted(sizes, key=lambda name: (sizes[name], name)):
        room -= sizes[name]
        if room < 0:
            break
        kept.add(name)
    return {name: value for name, value in metadata.items() if name in kept}


def _size(name: str, value: JsonValue) -> int:
    try:
        return len(json.dumps({name: value}, ensure_ascii=False, allow_nan=False).encode())
    except ValueError:  # NaN, or half of a surrogate pair.
        return METADATA_BYTES + 1


def _short_id(source_id: str) -> str:
    """A long id is hashed, since two ids may differ only at the end."""
    source_id = _encodable(source_id)
    return source_id if len(source_id) <= MAX_NAME_CHARS else digest(source_id)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
