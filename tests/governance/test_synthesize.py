import json
import subprocess
import sys

import pytest
from pydantic import ValidationError

from newsjury.errors import describe
from newsjury.governance.synthesize import SynthesisRequest, synthesize
from tests.support.data import REAL_DATA

LENS_CASES = REAL_DATA.parent / "lens-cases.jsonl"


@pytest.mark.skipif(not LENS_CASES.exists(), reason="the reference cases come with the real data")
def test_every_reference_case_holds():
    cases = [json.loads(line) for line in LENS_CASES.read_text().splitlines()]
    assert cases
    for case in cases:
        card = synthesize(SynthesisRequest.model_validate(case["input"]))
        assert list(card.flags) == case["expected"]["flags"], case["name"]
        for name in ("investment", "momentum"):
            lens, expected = getattr(card, name), case["expected"][name]
            assert lens.rating == expected["rating"], case["name"]
            assert lens.composite_1_10 == expected["composite_1_10"], case["name"]
            assert lens.score == pytest.approx(expected["score"], abs=0.001), case["name"]
            assert lens.confidence == pytest.approx(expected["confidence"], abs=0.01), case["name"]


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ('"agents": {"technical": {"score": 0}, "astrology": {"score": 1}}', "agents.astrology"),
        ('"agents": {"technical": {"score": 1.2}}', "agents.technical.score"),
        ('"agents": {"technical": {"score": "0.5"}}', "agents.technical.score"),
        ('"agents": {"technical": {"score": true}}', "agents.technical.score"),
        ('"agents": {"technical": {"score": NaN}}', "agents.technical.score"),
        ('"agents": {"technical": {}}', "agents.technical.score"),
        ('"agents": {"technical": {"score": 0, "confidence": 70}}', "agents.technical.confidence"),
        ('"agents": {"macro": {"score": 0.4}}', "technical or fundamental"),
        ('"agents": {"technical": null}', "technical or fundamental"),
        *(
            (
                f'"agents": {{"technical": {{"score": 0}}}}, "microstructure": {{"{key}": {bad}}}',
                f"microstructure.{key}",
            )
            for key, bad in [("halted", '"false"'), ("halted", "1"), ("circuit_state", '"up"')]
        ),
    ],
)
def test_a_bad_request_is_refused_by_the_name_of_its_field(fields, named):
    with pytest.raises(ValidationError) as refusal:
        SynthesisRequest.model_validate_json(f'{{"ticker": "ACME", {fields}}}')
    assert named in describe(refusal.value)


def test_a_missing_confidence_is_a_half_but_zero_is_zero():
    agents = {"technical": {"score": 1}, "macro": {"score": 0, "confidence": 0}}
    card = synthesize(SynthesisRequest(ticker="ACME", agents=agents))
    assert (card.lanes["technical"].confidence, card.lanes["macro"].confidence) == (0.5, 0)


def test_the_order_of_the_lanes_does_not_change_the_bytes():
    agents = {"macro": {"score": 0.7}, "technical": {"score": 0.7}, "fundamental": {"score": -0.6}}
    forward = synthesize(SynthesisRequest(ticker="ACME", agents=agents))
    backward = synthesize(SynthesisRequest(ticker="ACME", agents=dict(reversed(agents.items()))))
    assert forward.encode() == backward.encode()


def test_synthesizing_loads_no_numerical_library():
    code = "import sys, newsjury.governance.synthesize; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
