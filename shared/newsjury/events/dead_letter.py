"""A record that could not be used, kept with the reason."""

import base64
from typing import Self

from newsjury.events.base import Event
from newsjury.events.item import Origin

# Base64 adds a third, and the dead letter itself must fit a 1 MB record.
MAX_KEPT_BYTES = 700_000
MAX_REASON_CHARS = 2_000


class DeadLetter(Event):
    service: str
    reason: str
    origin: Origin
    value_base64: str
    size_bytes: int
    truncated: bool = False
    """Only the start is kept here. The whole record is at `origin` until it expires."""

    @classmethod
    def of(cls, value: bytes, *, service: str, reason: str, origin: Origin) -> Self:
        return cls(
            service=service,
            reason=reason[:MAX_REASON_CHARS].encode(errors="replace").decode(),
            origin=origin,
            value_base64=base64.b64encode(value[:MAX_KEPT_BYTES]).decode(),
            size_bytes=len(value),
            truncated=len(value) > MAX_KEPT_BYTES,
        )

    @property
    def value(self) -> bytes:
        return base64.b64decode(self.value_base64)
