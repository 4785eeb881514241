"""A ticker's newest card, and its chart."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response

from newsjury.errors import UserError
from newsjury.events.base import Model
from newsjury.events.card import Card
from newsjury.market.watchlist import parse_tickers
from newsjury.runtime.cache.documents import CHART, Chart
from newsjury_api.backend import UsesBackend
from newsjury_api.filters import symbol
from newsjury_api.replies import BriefCard, stored

MAX_TICKERS = 200

router = APIRouter(prefix="/v1", tags=["tickers"])


class BriefCards(Model):
    cards: list[BriefCard]


@router.get("/tickers")
async def list_cards(
    backend: UsesBackend, ticker: Annotated[list[str], Query(description="Such as `AMD,TSM`.")]
) -> BriefCards:
    """The newest cards of several tickers, in brief. A ticker without one is left out."""
    tickers = parse_tickers(ticker)
    if len(tickers) > MAX_TICKERS:
        raise UserError(f"ticker: {len(tickers):,} at once; the limit is {MAX_TICKERS}")
    values = await backend.cache.cards(tickers)
    return BriefCards(cards=[BriefCard.model_validate_json(value) for value in values if value])


@router.get("/tickers/{ticker}", response_model=Card)
async def get_card(backend: UsesBackend, ticker: str) -> Response:
    """The ticker's newest card by `as_of`."""
    ticker = symbol(ticker)
    if value := await backend.cache.card(ticker):
        return stored(value)
    raise HTTPException(404, f"no card for {ticker} yet; POST /v1/analyze makes one")


@router.get("/tickers/{ticker}/bars", response_model=Chart)
async def get_bars(backend: UsesBackend, ticker: str) -> Response:
    """The last year of loaded bars, each as `[date, open, high, low, close, volume]`."""
    ticker = symbol(ticker)
    if value := await backend.cache.document(CHART + ticker):
        return stored(value)
    raise HTTPException(404, f"no prices for {ticker}; `newsjury load` reads them from a file")
