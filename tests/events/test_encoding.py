import datetime as dt
import json

import numpy as np
import pytest
from pydantic import create_model

from newsjury.events.assessment import Assessment, Value
from newsjury.events.encoding import encode_fields, result_fields
from newsjury.events.result import AgentResult, LinkedTicker, Refinement
from tests.support.items import AS_OF
from tests.support.jury import BULLISH, jury_item, signal_of


def said(*values):
    named = tuple(Value(name=name, value=value) for name, value in values)
    return Assessment(ticker="ACME", score=0.5, confidence=0.5, values=named)


@pytest.mark.parametrize("microseconds", [0, 1, 250_000])
def test_a_signal_is_encoded_as_its_model_would_be(microseconds):
    as_of = AS_OF + dt.timedelta(microseconds=microseconds)
    item = jury_item(as_of=as_of, metadata={"n": 10**30, "text": '利好 "\n'})
    signal = signal_of(item=item, **BULLISH)
    assert signal.cards[0].thesis
    assert signal.encode() == signal.encode() == signal.model_dump_json().encode()


@pytest.mark.parametrize(
    "fields",
    [{}, {"item_offset": 0, "critique": "", "refinement": Refinement(), "draft_impact_score": 0}],
)
def test_a_result_is_encoded_as_its_model_would_be(fields):
    result = AgentResult(agent_id="risk", item_id="a", assessments=(said(("a", 1)),), **fields)
    assert encode_fields(result_fields(result)) == result.encode()


def test_what_a_plug_in_adds_in_a_subclass_is_left_out():
    def result(result_type, link_type, assessment_type):
        return result_type(
            agent_id="own",
            item_id="a",
            tickers_linked=(link_type(ticker="ACME", impact_score=0.5, direction=1),),
            assessments=(assessment_type(ticker="ACME", score=0.5, confidence=0.5),),
        )

    types = AgentResult, LinkedTicker, Assessment
    own = [create_model("Own", __base__=each, note=(str, "private")) for each in types]
    assert encode_fields(result_fields(result(*own))) == result(*types).encode()


@pytest.mark.parametrize("number", [float("nan"), np.float64("nan"), np.float64("inf")])
def test_a_number_that_json_lacks_is_null_even_where_validation_was_skipped(number):
    result = AgentResult(agent_id="own", item_id="a").model_copy(update={"relevance": number})
    assert b'"relevance":null' in encode_fields(result_fields(result))


def test_a_changed_copy_of_an_assessment_inherits_nothing_derived_from_the_original():
    def seen(assessment):
        result = AgentResult(agent_id="risk", item_id="a", assessments=(assessment,))
        (encoded,) = json.loads(encode_fields(result_fields(result)))["assessments"]
        return encoded["values"][0]["value"], assessment.value("a")

    original = said(("a", 1))
    assert seen(original) == (1, 1)
    assert seen(original.model_copy(update={"values": said(("a", 2)).values})) == (2, 2)
    assert original == said(("a", 1))


def test_of_two_values_with_one_name_the_first_counts():
    assert said(("a", 1), ("a", 2)).value("a") == 1


@pytest.mark.parametrize(
    ("given", "text"),
    [(True, "true"), (1, "1"), (1.0, "1.0"), ("1", '"1"'), (np.float64(2), "2.0")],
)
def test_a_value_keeps_its_type(given, text):
    encoded = Value(name="a", value=given).model_dump_json()
    assert f'"value":{text},' in encoded
    assert Value.model_validate_json(encoded).model_dump_json() == encoded
