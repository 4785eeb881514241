"""Errors that users can fix, and their messages."""

from collections.abc import Sequence

from pydantic import ValidationError
from pydantic_core import ErrorDetails


class UserError(Exception):
    """Something could not be done. The message names the cause and needs no traceback."""


def describe(error: ValidationError | Sequence[ErrorDetails], limit: int = 3) -> str:
    """One line that names each refused field and why, without echoing the input."""
    causes = []
    for detail in (error.errors() if isinstance(error, ValidationError) else error)[:limit]:
        field = ".".join(str(part)[:60] for part in detail["loc"] if part != "[key]")
        cause = detail["msg"].removeprefix("Value error, ")
        causes.append(f"{field}: {cause}" if field else cause)
    return "; ".join(causes)
