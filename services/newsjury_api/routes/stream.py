"""Signals as server-sent events."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Query
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.types import Receive, Scope, Send

from newsjury_api import metrics
from newsjury_api.backend import Backend, UsesBackend
from newsjury_api.filters import Filters, UsesFilters
from newsjury_api.live import Notice
from newsjury_api.replies import brief, in_view

RECONNECT_MS = 1_000
NEVER_ISSUED = 1
"""Replaces a malformed event id, so that its sender gets a `reset` event."""

router = APIRouter(prefix="/v1", tags=["signals"])


@router.get(
    "/stream",
    response_class=EventSourceResponse,
    status_code=200,
    responses={200: {"content": {"text/event-stream": {"schema": {"type": "string"}}}}},
)
async def stream_signals(
    backend: UsesBackend,
    filters: UsesFilters,
    header: Annotated[str, Header(alias="Last-Event-ID")] = "",
    last_event_id: Annotated[str, Query(description="Used when the header is absent.")] = "",
) -> EventSourceResponse:
    """Events: `ready`, then a `signal` for each; `reset` after a gap; `unavailable` without Redis.

    A client that comes back with its last event id misses nothing, or gets `reset`.
    """
    after = await backend.cache.last_event_id()
    if given := header or last_event_id:
        after = int(given) if re.fullmatch(r"[0-9]{1,18}", given) else NEVER_ISSUED
    if backend.streams >= (limit := backend.settings.api_max_streams):
        raise HTTPException(
            429, f"too many open streams: the limit is {limit}", {"Retry-After": "5"}
        )
    return _Stream(backend, _events(backend, filters, after))


async def _events(backend: Backend, filters: Filters, after: int) -> AsyncIterator[ServerSentEvent]:
    # Gives the client an id at once, so that it can resume before it has seen any signal.
    yield _notice(Notice("ready", after, "signals follow as they arrive"))
    takes_all = not (filters.ticker or filters.urgencies or filters.types)
    async with aclosing(backend.live.read(after)) as events:
        async for event in events:
            if isinstance(event, Notice):
                metrics.STREAM_RESETS.inc(event.name == "reset")
                yield _notice(event)
            elif takes_all or filters.match(brief(event.value)):
                data = in_view(event.value, filters.view).decode()
                yield ServerSentEvent(data, event="signal", id=str(event.event_id), sep="\n")


def _notice(notice: Notice) -> ServerSentEvent:
    data = json.dumps({"detail": notice.detail})
    return ServerSentEvent(
        data, event=notice.name, id=str(notice.event_id), retry=RECONNECT_MS, sep="\n"
    )


class _Stream(EventSourceResponse):
    """A response that counts as an open stream, and disconnects a client that stops reading."""

    def __init__(self, backend: Backend, events: AsyncIterator[ServerSentEvent]) -> None:
        super().__init__(events, sep="\n", send_timeout=backend.timeout)
        self._backend = backend

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._backend.streams += 1
        try:
            with metrics.STREAMS.track_inprogress():
                await super().__call__(scope, receive, send)
        except* TimeoutError:
            metrics.SLOW_STREAMS.inc()
            self._backend.hang_up(scope["client"])
            await asyncio.sleep(0)  # The server notices, and does not report a broken response.
        finally:
            self._backend.streams -= 1
