"""Errors that providers send, and users then save, in place of data."""

from typing import Any

from newsjury.errors import UserError
from newsjury.formats.files.source import Source
from newsjury.formats.values.cells import key

MAX_ERROR_BYTES = 5_000
MESSAGES = ("errormessage", "information", "note", "error", "errors", "message", "detail")
BESIDE_A_MESSAGE = frozenset(
    {"status", "statuscode", "code", "errorcode", "requestid", "ok", "success", "response"}
    | {"type", "timestamp", "path"}
)


class ProviderError(UserError):
    """The reply is a refusal, whatever its HTTP status was. It does not mean "no news"."""


def refuse_error_reply(source: Source) -> None:
    if len(source.data) > MAX_ERROR_BYTES or not isinstance(source.json, dict):
        return
    fields = {key(name): value for name, value in source.json.items() if value}
    message = next((fields[name] for name in MESSAGES if name in fields), None)
    if message and set(fields) <= {*MESSAGES, *BESIDE_A_MESSAGE}:
        raise ProviderError(f"the provider sent an error in place of data: {_words(message)[:300]}")


def _words(message: Any) -> str:
    if isinstance(message, dict | list):
        return " ".join(map(_words, message.values() if isinstance(message, dict) else message))
    return str(message)
