"""Decodes the records of `results`, and an assessment that an agent repeats only once.

An agent sends the same assessment of a company until its data changes. Giving `decide` the same
object again also spares it, and the encoder, what they have derived from that object.
"""

from collections import OrderedDict
from typing import Any, TypedDict

import msgspec
from pydantic import ValidationError

from newsjury.events.assessment import Assessment
from newsjury.events.result import AgentResult, Deadline

MAX_KEPT = 8_000
"""Pairs of an agent and a ticker: 13 agents on 600 companies."""
MAX_KEPT_BYTES = 16_000_000
"""Of their JSON, which is about a thirteenth of the memory that they take."""


class OfTicker(msgspec.Struct):
    """An assessment, card or link, of which only the ticker is decoded."""

    ticker: str


_Fields = TypedDict(  # type: ignore[misc]
    "_Fields",
    dict.fromkeys(AgentResult.model_fields, Any)
    | {"agent_id": str, "assessments": list[msgspec.Raw]},
    total=False,
)
_FIELDS, _OF_TICKER = msgspec.json.Decoder(_Fields), msgspec.json.Decoder(OfTicker)


def ticker_of(value: bytes | msgspec.Raw) -> str:
    return _OF_TICKER.decode(value).ticker


class ResultDecoder:
    def __init__(self) -> None:
        self._last: OrderedDict[tuple[str, str], tuple[bytes, Assessment]] = OrderedDict()
        self._bytes = 0

    def decode(self, value: bytes) -> AgentResult | Deadline:
        """Raises ValueError for a record that is neither."""
        try:
            record: AgentResult | Deadline = self._result(value)
        except (msgspec.DecodeError, ValueError, RecursionError):
            record = _decode_whole(value)
        if record.item_offset is None:
            raise ValueError("item_offset: missing")
        return record

    def _result(self, value: bytes) -> AgentResult:
        fields: dict[str, Any] = _FIELDS.decode(value)  # type: ignore[assignment]
        if undecoded := fields.get("assessments"):
            agent = fields.get("agent_id", "")
            fields["assessments"] = [self._assessment(agent, bytes(each)) for each in undecoded]
        return AgentResult.model_validate(fields)

    def _assessment(self, agent: str, value: bytes) -> Assessment:
        key = agent, ticker_of(value)
        kept, assessment = self._last.get(key, (b"", None))
        if assessment is None or kept != value:
            assessment = Assessment.model_validate_json(value)
            self._last[key] = value, assessment
            self._bytes += len(value) - len(kept)
        self._last.move_to_end(key)
        while len(self._last) > MAX_KEPT or self._bytes > MAX_KEPT_BYTES:
            _, (oldest, _) = self._last.popitem(last=False)
            self._bytes -= len(oldest)
        return assessment


def _decode_whole(value: bytes) -> AgentResult | Deadline:
    """For a deadline, or for an error that names the field at fault."""
    try:
        return AgentResult.model_validate_json(value)
    except ValidationError:
        if b'"record_type"' not in value:
            raise
        return Deadline.model_validate_json(value)
