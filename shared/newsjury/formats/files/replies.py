"""Errors that providers send, and users then save, in place of data."""

from typing import Any

from newsjury.errors import UserError
from newsjury.formats.files.source import Source
from newsjury.formats.values.cells import key

MAX_ERROR_BYTES = 5_000
MESSAGE_FIELDS = ("errormessage", "information", "note", "error", "errors", "message", "detail")
OTHER_ERROR_FIELDS = frozenset(
    {"status", "statuscode", "code", "errorcode", "requestid", "ok", "success", "response"}
    | {"type", "timestamp", "path"}
)


class ProviderError(UserError):
    """The reply is a refusal, whatever its HTTP status was. It does not mean "no news"."""


def refuse_error_reply(source: Source) -> None:
    if len(source.data) > MAX_ERROR_BYTES:
        return
    fields = {key(name): value for name, value in source.fields.items() if value}
    message = next((fields[name] for name in MESSAGE_FIELDS if name in fields), None)
    if message and set(fields) <= {*MESSAGE_FIELDS, *OTHER_ERROR_FIELDS}:
        raise ProviderError(
            f"the provider sent an error in place of data: {_as_text(message)[:300]}"
        )


def _as_text(message: Any) -> str:
    if isinstance(message, dict | list):
        return " ".join(map(_as_text, message.values() if isinstance(message, dict) else message))
    return str(message)
