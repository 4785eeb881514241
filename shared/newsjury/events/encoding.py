"""Results and signals as JSON, with each assessment encoded once.

Assessments are most of the bytes, and most recur from item to item. Pydantic encodes the parts.
It cannot take a part that is JSON already, so msgspec puts them together. What a plug-in's
subclass adds to a result, a link or an assessment is no part of the event, and is left out.
"""

from collections.abc import Mapping

import msgspec
from pydantic_core import to_json

from newsjury.events.assessment import Assessment
from newsjury.events.result import AgentResult, LinkedTicker

_FIELDS = tuple(AgentResult.model_fields)
_OMITTED_IF_NULL = [name for name, field in AgentResult.model_fields.items() if field.exclude_if]


def _part(part: object) -> msgspec.Raw:
    if isinstance(part, LinkedTicker):
        return msgspec.Raw(LinkedTicker.__pydantic_serializer__.to_json(part))
    return msgspec.Raw(to_json(part, inf_nan_mode="null"))


_ENCODER = msgspec.json.Encoder(enc_hook=_part)


def encode_fields(fields: Mapping[str, object]) -> bytes:
    """Raises ValueError for text that is not Unicode, or a value that JSON cannot hold."""
    return _ENCODER.encode(fields)


def result_fields(result: AgentResult) -> dict[str, object]:
    given = vars(result)
    fields = {name: given[name] for name in _FIELDS}
    for name in _OMITTED_IF_NULL:
        if fields[name] is None:
            del fields[name]
    fields["assessments"] = [each.derived(_encoded) for each in result.assessments]
    return fields


def _encoded(assessment: Assessment) -> msgspec.Raw:
    return msgspec.Raw(Assessment.__pydantic_serializer__.to_json(assessment))
