"""The parts of a signal that the ledger reads. The rest is skipped, not decoded."""

import datetime as dt
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from newsjury.events.result import Status
from newsjury.events.verdict import Action

_Score = Annotated[float, Meta(ge=-1, le=1)]


class _Assessment(Struct):
    ticker: str
    score: _Score


class _Result(Struct):
    agent_id: str
    status: Status = "ok"
    assessments: tuple[_Assessment, ...] = ()


class _Prices(Struct):
    close: Annotated[float, Meta(gt=0)]
    date: dt.date


class _Odds(Struct):
    prior: Annotated[float, Meta(ge=0, le=1)]


class _Verdict(Struct):
    action: Action
    score: _Score
    odds: _Odds | None = None


class _Levels(Struct):
    max_entry: float
    stop: float
    targets: tuple[float, float, float]


class _Thesis(Struct):
    entry_exit_levels: _Levels


class CardOutline(Struct):
    ticker: str
    prices: _Prices | None = None
    verdict: _Verdict | None = None
    thesis: _Thesis | None = None


class SignalOutline(Struct):
    id: str
    as_of: Annotated[dt.datetime, Meta(tz=True)]
    agents_breakdown: tuple[_Result, ...] = ()
    cards: tuple[CardOutline, ...] = ()


decode_outline = msgspec.json.Decoder(SignalOutline).decode
"""Raises `msgspec.DecodeError` for a record that is no signal."""
