"""Decodes the records of `results`. An assessment that an agent repeats is decoded only once."""

from pydantic import ValidationError

from newsjury.events.assessment_cache import decode_assessment
from newsjury.events.partial_json import MALFORMED, decode_fields, split_array, split_object
from newsjury.events.result import AgentResult, Deadline


def decode_result(value: bytes) -> AgentResult | Deadline:
    """Raises ValueError for a record that is neither."""
    try:
        record: AgentResult | Deadline = _decode_with_cache(value)
    except MALFORMED:
        record = _decode_whole(value)
    if record.item_offset is None:
        raise ValueError("item_offset: missing")
    return record


def _decode_with_cache(value: bytes) -> AgentResult:
    fields = split_object(value)
    undecoded = split_array(fields.pop("assessments", b"[]"))
    assessments = [decode_assessment(bytes(each)) for each in undecoded]
    return AgentResult.model_validate(decode_fields(fields) | {"assessments": assessments})


def _decode_whole(value: bytes) -> AgentResult | Deadline:
    """Reads a deadline record, or raises an error that names the field at fault."""
    try:
        return AgentResult.model_validate_json(value)
    except ValidationError:
        if b'"record_type"' not in value:
            raise
        return Deadline.model_validate_json(value)
