import datetime as dt
import json

import pytest

from newsjury.events.decoding import BadRecordError, refuse_future_date
from newsjury.events.news import NewsItem
from newsjury.stories.validation import check_record

NOW = dt.datetime(2024, 10, 15, 12, tzinfo=dt.UTC)


def check(**fields):
    check_record(json.dumps(fields).encode(), NOW)


@pytest.mark.parametrize("field", ["received_at", "updated_at"])
def test_a_time_may_be_five_minutes_ahead_and_no_more(field):
    check(headline="x", **{field: "2024-10-15T12:05:00Z"})
    with pytest.raises(BadRecordError, match=f"{field}: .* 5 minutes after the present"):
        check(headline="x", **{field: "2024-10-15T12:05:01Z"})


def test_a_records_timestamp_counts_only_in_place_of_received_at():
    later = NOW + dt.timedelta(hours=1)
    refuse_future_date(NewsItem(headline="x", received_at=NOW), NOW, later)
    with pytest.raises(BadRecordError, match="the record's timestamp"):
        refuse_future_date(NewsItem(headline="x"), NOW, later)


@pytest.mark.parametrize("headline", ["<b></b>", "\u200b\ufeff", "&nbsp;", "<script>x</script>"])
def test_a_headline_needs_visible_text(headline):
    with pytest.raises(BadRecordError, match="headline: holds no text"):
        check(headline=headline)


def test_a_review_counts_each_ticker_once_however_it_is_spelled():
    check(kind="review", tickers=[*"ABCDEFG", "brk-b", "$BRK.B"])
    with pytest.raises(BadRecordError, match="9 in one review; the limit is 8"):
        check(kind="review", tickers=list("ABCDEFGHI"))
