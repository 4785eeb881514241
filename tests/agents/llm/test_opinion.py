"""Reading a model's reply: forgiving of form, strict on values."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsjury_agents.llm.failures import RefinementError
from newsjury_agents.llm.opinion import read_opinion


@pytest.mark.parametrize(
    "reply",
    [
        '{"score":0.4}',
        '<think>maybe {"score": 0.9}</think>{"score":0.4}',
        'The template opened the tag. {"score": 0.9}</think>\n{"score":0.4}',
        'Sure! Here it is:\n```json\n{\n  "score": 0.4,\n}\n```\nAnything else {at all}?',
        'First {"score": 0.1}, but on reflection {"Score": "0.4", "impact": null}',
        '[{"score": 0.4, "reasoning": ["two\nlines", "in a list"], "signal_type": "gossip"}]',
        '{"tickers": [{"ticker": "ZORB", "score": -1}], "score": 0.4, "extra": {"score": 1}}',
    ],
)
def test_the_answer_is_found_in_what_small_models_wrap_it_in(reply):
    assert read_opinion(reply).score == 0.4


@pytest.mark.parametrize(
    "reply",
    [
        "Sorry, I can't",
        "",
        '{"score":0.',
        '{"score":7}',
        '{"score":NaN}',
        '{"score":true}',
        '{"score":"high"}',
        '{"score":null}',
        '{"impact":0.4}',
        '{"score":0.4,"confidence":85}',
        '{"score":0.4,"tickers":{"ZORB":-3}}',
        '<think>I would say {"score":0.4} but',
        '{"summary_en":"Cut off","tickers":[{"ticker":"A","score":0.9},{"ticker":"B","score":1}',
        '{"score":' + "9" * 5_000 + "}",
        '{"score":' + "9" * 400 + "}",
        '{"a":' * 7_000,
    ],
    ids=lambda reply: reply[:30],
)
def test_a_reply_without_a_score_in_range_is_a_failure(reply):
    with pytest.raises(RefinementError) as caught:
        read_opinion(reply)
    assert caught.value.cause == "bad_reply"


def test_tickers_may_come_as_an_object_or_as_rows():
    as_object = read_opinion('{"score":0,"tickers":{"$zorb":0.5,"QUIX":null}}')
    as_rows = read_opinion('{"score":0,"tickers":["QUIX",{"ticker":"ZORB","score":0.5}]}')
    assert as_object.tickers == as_rows.tickers == {"ZORB": 0.5}


def test_words_come_out_as_plain_text_that_can_be_encoded():
    opinion = read_opinion(r'{"score":0,"summary_en":"<b>Big</b>\u001b[31m\n news\ud800"}')
    assert opinion.summary_en == "Big news"


PIECES = [
    '{"score":',
    '"tickers":',
    '"sources":',
    "0.4",
    "-9",
    "}",
    "{",
    "[",
    "]",
    ",",
    '"a"',
    "null",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_reply_gives_a_score_in_range_or_a_named_failure(reply):
    try:
        assert -1 <= read_opinion(reply).score <= 1
    except RefinementError as failure:
        assert failure.cause == "bad_reply"
