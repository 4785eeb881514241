import json

import pytest

from newsjury.errors import describe
from newsjury.events.assessment import Assessment
from newsjury.events.result import AgentResult, Deadline
from newsjury_synthesizer import decoding
from newsjury_synthesizer.decoding import ResultDecoder


def result(score, ticker="ACME", agent="risk", **fields):
    said = Assessment(ticker=ticker, score=score, confidence=0.5, **fields)
    return AgentResult(agent_id=agent, item_id="a", item_offset=3, assessments=(said,))


def decoded(decoder, *arguments, **fields):
    sent = result(*arguments, **fields)
    found = decoder.decode(sent.encode())
    assert found == sent
    return found.assessments[0]


def test_a_repeated_assessment_is_the_same_object_until_it_changes():
    decoder = ResultDecoder()
    first = decoded(decoder, 0.1)
    decoded(decoder, 0.2, "BOLT")
    decoded(decoder, 0.3, agent="technical")
    assert decoded(decoder, 0.1) is first
    assert decoded(decoder, 0.4).score == 0.4


def test_the_least_recently_seen_assessment_makes_room(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_KEPT", 2)
    decoder = ResultDecoder()
    first, second, *_ = [decoded(decoder, 0.1, ticker) for ticker in "ABAC"]
    assert decoded(decoder, 0.1, "A") is first
    assert decoded(decoder, 0.1, "B") is not second


def test_large_assessments_make_room_sooner(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_KEPT_BYTES", 25_000)
    decoder, large = ResultDecoder(), {"flags": ("x" * 10_000,)}
    for score in (0.2, 0.3, 0.4):  # One that is replaced counts no more.
        decoded(decoder, score, "A", **large)
    first, second, *_ = [decoded(decoder, 0.1, ticker, **large) for ticker in "ABAC"]
    assert decoded(decoder, 0.1, "A", **large) is first
    assert decoded(decoder, 0.1, "B", **large) is not second


def test_a_deadline_is_told_from_a_result():
    deadline = Deadline(item_id="a", item_offset=3)
    assert ResultDecoder().decode(deadline.encode()) == deadline


def test_a_bad_assessment_is_refused_with_its_place_in_the_result():
    document = json.loads(result(0.1).encode())
    document["assessments"][0]["score"] = 7
    with pytest.raises(ValueError, match="score") as refusal:
        ResultDecoder().decode(json.dumps(document).encode())
    assert "assessments" in describe(refusal.value)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (b"", "Invalid JSON"),
        (b"[]", "object"),
        (b'{"agent_id": "\xff", "item_id": "a", "item_offset": 0}', "Invalid JSON"),
        (b'{"agent_id": "risk", "item_id": "a"}', "item_offset: missing"),
        (b'{"agent_id": [], "item_id": "a", "assessments": [{"ticker": "A"}]}', "agent_id"),
        pytest.param(b'{"later": ' + b"[" * 100_000, "recursion", id="deep"),
    ],
)
def test_any_other_record_is_refused_with_its_cause(value, cause):
    with pytest.raises(ValueError, match=cause):
        ResultDecoder().decode(value)
