"""Listing signals, and fetching one."""

import json
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field

from newsjury.events.base import Model, Time
from newsjury.events.signal import Signal
from newsjury.runtime.cache.port import Cache, Listed, rank_of
from newsjury_api.backend import UsesBackend
from newsjury_api.filters import Filters, UsesFilters
from newsjury_api.replies import BriefSignal, in_view, stored

MAX_PER_PAGE = 200
FILTER_BATCH = 1_000

router = APIRouter(prefix="/v1", tags=["signals"])


class SignalPage(Model):
    signals: list[Signal] | list[BriefSignal]
    next_cursor: str | None = Field(description="The `cursor` of the next page; null on the last.")
    last_event_id: str = Field(description="`/v1/stream` resumes from this id without a gap.")


@router.get("/signals", response_model=SignalPage)
async def list_signals(
    backend: UsesBackend,
    filters: UsesFilters,
    since: Annotated[Time | None, Query(description="The earliest `as_of` to list.")] = None,
    until: Annotated[Time | None, Query(description="Lists only signals before this time.")] = None,
    limit: Annotated[int, Query(ge=1, le=MAX_PER_PAGE)] = 50,
    cursor: Annotated[str | None, Query(pattern=r"^\d{20}[\w-]{1,200}$")] = None,
) -> Response:
    """The cached signals, newest `as_of` first."""
    cache = backend.cache
    last_event_id = await cache.last_event_id()
    before = min(filter(None, (cursor, rank_of(until) if until else None)), default=None)
    found = await _find(cache, filters, limit + 1, rank_of(since) if since else "", before)
    values = await cache.signals([each.id for each in found[:limit]])
    next_cursor = found[limit - 1].rank if len(found) > limit else None
    return stored(
        b'{"signals":[%b],"next_cursor":%b,"last_event_id":"%d"}'
        % (
            b",".join(in_view(value, filters.view) for value in values if value),
            json.dumps(next_cursor).encode(),
            last_event_id,
        )
    )


@router.get("/signals/{signal_id}", response_model=Signal)
async def get_signal(backend: UsesBackend, signal_id: str) -> Response:
    """One signal, with every agent's result."""
    if value := await backend.cache.signal(signal_id):
        return stored(value)
    raise HTTPException(404, "no signal with this id is in the cache, which keeps only the newest")


async def _find(
    cache: Cache, filters: Filters, count: int, since: str, before: str | None
) -> list[Listed]:
    found: list[Listed] = []
    size = FILTER_BATCH if filters.urgencies or filters.types else count
    while len(found) < count:
        listed = await cache.listing(filters.ticker, size, since=since, before=before)
        found += [each for each in listed if filters.allow(each.urgency, each.signal_type)]
        if len(listed) < size:
            break
        before = listed[-1].rank
    return found
