import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsjury.events.dead_letter import DeadLetter
from newsjury.events.decoding import BadRecordError, decode_news
from newsjury.events.item import Origin
from newsjury.runtime.event_log.port import MAX_VALUE_BYTES


def nested(depth):
    return b'{"headline": "x", "metadata": ' + b'{"a": ' * (depth - 1) + b"1" + b"}" * depth


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (b"", "the record is empty"),
        (b"[{}]", "not a JSON object"),
        (b'{"headline": "  "}', "headline: missing or empty"),
        (b'{"headline": ["a"]}', "headline: "),
        (b'{"headline": "%s"}' % (b"x" * 2_001), "the limit is 2,000"),
        (b'{"headline": "x", "metadata": {"a": [NaN]}}', "metadata: NaN"),
        (b'{"headline": "x", "metadata": {"a": 1e999}}', "infinity"),
        (b'{"headline": "x", "published_at": "soon"}', "published_at: "),
        (b'{"headline": "x", "kind": "rumour"}', "kind: "),
        (b'{"kind": "review"}', "tickers: a review needs at least one"),
        (nested(65), "the limit of 64"),
        (nested(50_000), "the limit of 64"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_its_cause(value, cause):
    with pytest.raises(BadRecordError, match=cause):
        decode_news(value)


def test_nesting_up_to_the_limit_is_passed_through():
    assert decode_news(nested(64)).metadata == json.loads(nested(64))["metadata"]


def test_other_producers_names_and_forms_are_accepted():
    fields = {"title": "Acme", "summary": "Text", "symbols": "A, B", "id": 7, "unknown": 1}
    value = json.dumps({**fields, "published_at": "2024-01-01T00:30:00+02:00"})
    news = decode_news(value.encode("utf-8-sig"))
    assert (news.headline, news.body, news.tickers, news.id) == ("Acme", "Text", ("A", "B"), "7")
    assert news.published_at == datetime(2023, 12, 31, 22, 30, tzinfo=UTC)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("name"), inner),
    max_leaves=4,
)
FIELDS = st.sampled_from(["headline", "published_at", "tickers", "source", "metadata", "id"])


@given(st.dictionaries(FIELDS, JSON, max_size=2))
def test_any_object_is_refused_or_survives_a_round_trip(fields):
    try:
        news = decode_news(json.dumps({"headline": "x", **fields}).encode())
    except BadRecordError as error:
        assert any(name in str(error) for name in fields)
    else:
        assert decode_news(news.encode()) == news


def test_a_dead_letter_fits_a_record_however_large_the_original():
    origin = Origin(topic="news", partition=0, offset=0, recorded_at=datetime.now(UTC))
    letter = DeadLetter.of(b"\xff" * 8_000_000, service="x", reason="\0" * 99_999, origin=origin)
    assert len(letter.encode()) <= MAX_VALUE_BYTES
    assert (letter.truncated, letter.size_bytes) == (True, 8_000_000)
