"""Parses a model's reply: lenient about its form, strict about its values."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any, get_args

from pydantic import BeforeValidator, Field, ValidationError, field_validator, model_validator

from newsjury.errors import describe
from newsjury.events.base import Fraction, Model, Score, SignalType
from newsjury.reading.text.markup import plain_text
from newsjury_agents.llm.failures import RefinementError

MAX_REPLY_CHARS = 40_000
MAX_OPENINGS = 20
"""The most braces tried as the start of the object, which bounds the parsing time."""

_THOUGHTS = re.compile(r"\A.*</(?:think|thinking|reasoning)>", re.DOTALL | re.IGNORECASE)
_UNFINISHED_THOUGHT = re.compile(r"<(?:think|thinking|reasoning)>.*", re.DOTALL | re.IGNORECASE)
_OPENING = re.compile(r'\{\s*"')
_TRAILING_COMMA = re.compile(r",(\s*[}\]])")


def _no_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("expected a number")
    return value


def _as_text(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    return plain_text(" ".join(part for part in parts if isinstance(part, str)))


Signed = Annotated[Score, BeforeValidator(_no_boolean)]
Share = Annotated[Fraction, BeforeValidator(_no_boolean)]
Text = Annotated[str, BeforeValidator(_as_text)]


class Opinion(Model):
    """Only `score` is required. What a model leaves out stays as the local reading had it."""

    score: Signed
    impact: Share | None = None
    confidence: Share | None = None
    relevance: Share | None = None
    signal_type: SignalType | None = None
    tickers: dict[str, Signed] = Field(default_factory=dict)
    sources: tuple[int, ...] = ()
    summary_en: Text = ""
    summary_zh: Text = ""
    reasoning: Text = ""
    critique: Text = ""

    @property
    def strength(self) -> float:
        """The impact, which is never less than the size of the score."""
        return max(self.impact or 0.0, abs(self.score))

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, data: dict[str, Any]) -> dict[str, Any]:
        return {name.lower(): value for name, value in data.items() if value is not None}

    @field_validator("signal_type", mode="before")
    @classmethod
    def _a_known_type_or_none(cls, value: Any) -> str | None:
        name = str(value).lower().replace(" ", "_")
        return name if name in get_args(SignalType) else None

    @field_validator("tickers", mode="before")
    @classmethod
    def _by_symbol(cls, value: Any) -> dict[str, Any]:
        if not isinstance(value, dict):
            rows = value if isinstance(value, list) else []
            value = {str(r.get("ticker")): r.get("score") for r in rows if isinstance(r, dict)}
        return {t.strip("$ ").upper(): score for t, score in value.items() if score is not None}

    @field_validator("sources", mode="before")
    @classmethod
    def _numbers_only(cls, value: Any) -> list[int]:
        return [int(found) for found in re.findall(r"\b[0-9]{1,3}\b", str(value))]


def read_opinion(reply: str) -> Opinion:
    """The last JSON object with a score, since a model may think aloud before it answers."""
    answer = _UNFINISHED_THOUGHT.sub("", _THOUGHTS.sub("", reply[-MAX_REPLY_CHARS:]))
    scored = [found for found in _objects(answer) if "score" in map(str.lower, found)]
    if not scored:
        raise RefinementError("bad_reply", "the reply holds no complete JSON object with a score")
    try:
        return Opinion.model_validate(scored[-1])
    except ValidationError as error:
        raise RefinementError(
            "bad_reply", f"the reply is out of bounds ({describe(error)})"
        ) from None


def _objects(text: str) -> Iterator[dict[str, Any]]:
    """Yields outermost JSON objects only: a row of `tickers` in a cut-off reply is no answer."""
    text, decoder, at = _TRAILING_COMMA.sub(r"\1", text), json.JSONDecoder(strict=False), 0
    for _ in range(MAX_OPENINGS):
        if not (opening := _OPENING.search(text, at)):
            return
        try:
            found, at = decoder.raw_decode(text, opening.start())
        except json.JSONDecodeError as error:
            at = max(error.pos, opening.end())
        except (ValueError, RecursionError):  # A number too long, or nesting too deep.
            return
        else:
            before = text[: opening.start()]
            if before.count("{") <= before.count("}"):
                yield found
