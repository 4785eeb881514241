"""The process's one cache of assessments, by content id. Not safe for concurrent threads.

An agent sends the same assessment of a company until its data changes. The cache spares decoding
it again, and repeating the work that the rules did on it.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, TypeVarTuple

from cachetools import LRUCache

from newsjury.events.assessment import Assessment
from newsjury.events.base import digest

T = TypeVar("T")
Args = TypeVarTuple("Args")

MAX_JSON_BYTES = 12_000_000
"""The assessments' total size as JSON. Decoded, they take about 13 times as much memory."""


@dataclass(slots=True)
class _Entry:
    json_bytes: int
    decoded: Assessment | None = None
    """Set only from JSON, so that a decoder never gets an object that a plug-in still holds."""
    derived: dict[Hashable, Any] = field(default_factory=dict)


_CACHE: LRUCache[str, _Entry] = LRUCache(MAX_JSON_BYTES, lambda entry: entry.json_bytes)


def decode_assessment(value: bytes) -> Assessment:
    """The id is computed from the bytes, never read from them. Raises ValidationError."""
    content_id = digest(value)
    if (entry := _CACHE.get(content_id)) and entry.decoded:
        return entry.decoded
    assessment = Assessment.model_validate_json(value)
    _entry(content_id, lambda: value).decoded = assessment
    return assessment


def derive(compute: Callable[[Assessment, *Args], T], assessment: Assessment, *args: *Args) -> T:
    """`compute(assessment, *args)`, which must be pure. `args` must take few distinct values."""
    try:
        derived = _entry(assessment.content_id, assessment.encode).derived
    except ValueError:  # It is larger than the cache, or has text that JSON cannot hold.
        derived = {}
    if (key := (compute, args)) not in derived:
        derived[key] = compute(assessment, *args)
    result: T = derived[key]
    return result


def _entry(content_id: str, encode: Callable[[], bytes]) -> _Entry:
    try:
        return _CACHE[content_id]
    except KeyError:
        entry = _CACHE[content_id] = _Entry(len(encode()))
        return entry
