"""Reading and replacing the watchlist."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter

from newsjury.errors import UserError
from newsjury.market.watchlist import parse_tickers
from newsjury.runtime import watchlist
from newsjury.runtime.cache.documents import WATCHLIST, Watchlist
from newsjury.runtime.cache.port import CacheError
from newsjury_api.backend import Backend, UsesBackend

MAX_TICKERS = 10_000
CACHE_TIMEOUT_SECONDS = 3

router = APIRouter(prefix="/v1", tags=["watchlist"])


@router.get("/watchlist")
async def get_watchlist(backend: UsesBackend) -> Watchlist:
    """The watched tickers."""
    if value := await backend.cache.document(WATCHLIST):
        return Watchlist.model_validate_json(value)
    # A cache that is still refilling must not pass for an empty list, which an editor would save.
    watched = await backend.on_log(watchlist.get_watchlist(backend.context))
    return Watchlist(tickers=tuple(sorted(watched)))


@router.put("/watchlist")
async def replace_watchlist(backend: UsesBackend, wanted: Watchlist) -> Watchlist:
    """Replaces the list, and answers with its tickers in their standard spelling."""
    saved = Watchlist(tickers=tuple(sorted(parse_tickers(wanted.tickers))))
    if len(saved.tickers) > MAX_TICKERS:
        raise UserError(f"tickers: {len(saved.tickers):,}; the limit is {MAX_TICKERS:,}")
    async with backend.editing_watchlist:
        await backend.on_log(watchlist.set_watchlist(backend.context, saved.tickers))
        await _await_cached(backend, saved.encode())
    return saved


async def _await_cached(backend: Backend, value: bytes) -> None:
    """Waits for the cache, so that the caller's next read sees its write. It is saved anyway."""
    with suppress(TimeoutError, CacheError):
        async with asyncio.timeout(CACHE_TIMEOUT_SECONDS):
            while await backend.cache.document(WATCHLIST) not in (None, value):  # noqa: ASYNC110
                await asyncio.sleep(0.02)
