"""From a producer's bytes to a NewsItem, or to the reason why not."""

import codecs
import datetime as dt
import math
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from newsjury.errors import UserError, describe
from newsjury.events.news import MAX_NESTING, MAX_RECORD_BYTES, NewsItem

MAX_PUBLISHED_AHEAD = dt.timedelta(days=1)
MAX_CLOCK_SKEW = dt.timedelta(minutes=5)
_TOO_DEEP = f"JSON is nested deeper than the limit of {MAX_NESTING}"


class BadRecordError(UserError):
    """The record is not valid news. The message names the field and the cause."""


def decode_news(value: bytes) -> NewsItem:
    try:
        return NewsItem.model_validate(decode_object(value))
    except ValidationError as error:
        raise BadRecordError(describe(error)) from None


def future_date(news: NewsItem, as_of: dt.datetime) -> str | None:
    """Why the story cannot have been received at `as_of`, or None. Reads no clock."""
    if news.published_at and news.published_at - as_of > MAX_PUBLISHED_AHEAD:
        return (
            f"published_at: {news.published_at.isoformat()} is more than a day after the item "
            f"was received ({as_of.isoformat()})"
        )
    return None


def refuse_future_date(
    news: NewsItem, now: dt.datetime, recorded_at: dt.datetime | None = None
) -> None:
    """Refuses live news dated after `now`, whose signal would outrank every later one.

    `recorded_at` is the timestamp of its Kafka record, which stands in for a missing `received_at`.
    """
    times = {
        "as_of" if news.kind == "review" else "received_at": news.received_at,
        "updated_at": news.updated_at,
        "the record's timestamp": None if news.received_at else recorded_at,
    }
    for field, time in times.items():
        if time and is_future(time, now):
            raise BadRecordError(
                f"{field}: {time.isoformat()} is more than {MAX_CLOCK_SKEW.seconds // 60} minutes "
                f"after the present ({now.isoformat(timespec='seconds')})"
            )


def is_future(time: dt.datetime, now: dt.datetime) -> bool:
    """Whether `time` lies further after `now` than two machines' clocks may differ."""
    return time - now > MAX_CLOCK_SKEW


def decode_object(value: bytes) -> dict[str, Any]:
    """A JSON object within the limits on size and nesting, whose numbers are all finite."""
    if len(value) > MAX_RECORD_BYTES:
        raise BadRecordError(
            f"too large: {len(value):,} bytes; the limit is 1 MB ({MAX_RECORD_BYTES:,})"
        )
    try:
        text = value.removeprefix(codecs.BOM_UTF8).decode()
    except UnicodeDecodeError as error:
        raise BadRecordError(f"not UTF-8: {error.reason} at byte {error.start}") from None
    if not text.strip():
        raise BadRecordError("not JSON: the record is empty")
    try:
        document = from_json(text)
    except ValueError as error:
        cause = _TOO_DEEP if "recursion limit" in str(error) else f"not JSON: {error}"
        raise BadRecordError(cause) from None
    if not isinstance(document, dict):
        raise BadRecordError("not a JSON object: send one object per record")
    for name, field in document.items():
        _check(field, name[:60], depth=1)
    return document


def _check(value: Any, field: str, depth: int) -> None:
    if isinstance(value, float) and not math.isfinite(value):
        raise BadRecordError(f"{field}: NaN and infinity are not accepted")
    if isinstance(value, dict | list):
        if depth >= MAX_NESTING:
            raise BadRecordError(_TOO_DEEP)
        for child in value.values() if isinstance(value, dict) else value:
            _check(child, field, depth + 1)
