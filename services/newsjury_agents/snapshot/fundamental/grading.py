"""From figures to a grade out of 100, and from multiples to a valuation adjustment."""

import math
from collections.abc import Iterable

import numpy as np

from newsjury.events.assessment import Valuation
from newsjury.numbers import band, clamp
from newsjury_agents.snapshot.fundamental.metrics import Change, Metrics

Curve = dict[float, float]
"""Scores from 0 to 1 at some values of a figure, joined by straight lines. Ordinary is 0.5."""

WEIGHTS = {"profitability": 35, "growth": 25, "leverage": 20, "payout": 20}
GRADES = ((85, "A"), (70, "B"), (55, "C"), (40, "D"))

ROE: Curve = {-5: 0, 0: 0.1, 12: 0.5, 20: 0.8, 40: 1}
NET_MARGIN: Curve = {-5: 0, 0: 0.15, 8: 0.5, 20: 0.8, 40: 1}
GROWTH: Curve = {-20: 0, 0: 0.35, 5: 0.5, 15: 0.75, 40: 1}
DEBT_TO_EQUITY: Curve = {0: 1, 0.3: 0.8, 0.8: 0.5, 2: 0.15, 3: 0}
PAYOUT: Curve = {0: 0.5, 30: 0.9, 45: 1, 60: 0.9, 80: 0.5, 100: 0.2, 130: 0}
ROE_SHARE = 0.7
"""The weight of return on equity in profitability. The net margin has the rest."""
TURNED_TO_PROFIT, LOSS_NARROWED = 0.8, 0.4

MAX_VALUATION_MOVE = 0.3
FULL_MOVE_AT = 2.0
"""Valuation moves the score fully at this many times the peers' multiple, or at its inverse."""
BOOK_SHARE, BANK_BOOK_SHARE = 0.25, 0.5
"""How much P/B counts beside P/E. A bank's book value says more than a manufacturer's."""


def scores(metrics: Metrics, is_bank: bool) -> dict[str, float]:
    """Each known part's score from 0 to 1. Leverage is left out for a bank, which lives on it."""
    changes = (metrics.latest_revenue, metrics.revenue, metrics.latest_earnings, metrics.earnings)
    parts = {
        "profitability": _weighted_mean(
            (_interpolate(ROE, metrics.roe_pct), ROE_SHARE),
            (_interpolate(NET_MARGIN, metrics.net_margin_pct), 1 - ROE_SHARE),
        ),
        "growth": _weighted_mean(*((growth_score(change), 1) for change in changes)),
        "leverage": None if is_bank else _leverage_score(metrics),
        "payout": _payout_score(metrics),
    }
    return {part: score for part, score in parts.items() if score is not None}


def grade_score(parts: dict[str, float]) -> float:
    earned = sum(WEIGHTS[part] * score for part, score in parts.items())
    return round(100 * earned / known_weight(parts), 1)


def known_weight(parts: Iterable[str]) -> int:
    return sum(WEIGHTS[part] for part in parts)


def grade(score: float) -> str:
    return band(score, GRADES, "F")


def growth_score(change: Change | None) -> float | None:
    if change is None or change.now == change.before == 0:
        return None
    if change.pct is not None:
        return _interpolate(GROWTH, change.pct)
    if change.now > 0:
        return TURNED_TO_PROFIT
    return LOSS_NARROWED if change.now > change.before else 0.0


def cheapness(own: float | None, peers: float | None) -> float | None:
    """+1 at half the peers' multiple or less, -1 at twice theirs or more."""
    return clamp(math.log(peers / own, FULL_MOVE_AT)) if own and peers else None


def valuation_move(valuation: Valuation, is_bank: bool, loss_making: bool) -> float:
    book = BANK_BOOK_SHARE if is_bank else BOOK_SHARE
    by_earnings = cheapness(valuation.pe, valuation.peer_pe) or 0.0
    by_book = cheapness(valuation.pb, valuation.peer_pb) or 0.0
    move = MAX_VALUATION_MOVE * ((1 - book) * by_earnings + book * by_book)
    # A loss is why such a share is cheap, so it earns nothing for being so.
    return min(move, 0.0) if loss_making else move


def _leverage_score(metrics: Metrics) -> float | None:
    return 0.0 if metrics.negative_equity else _interpolate(DEBT_TO_EQUITY, metrics.debt_to_equity)


def _payout_score(metrics: Metrics) -> float | None:
    if metrics.loss_making:
        return 0.0 if metrics.pays_dividends else None
    return _interpolate(PAYOUT, metrics.payout_pct)


def _interpolate(curve: Curve, figure: float | None) -> float | None:
    return None if figure is None else float(np.interp(figure, [*curve], [*curve.values()]))


def _weighted_mean(*pairs: tuple[float | None, float]) -> float | None:
    known = [(score, weight) for score, weight in pairs if score is not None]
    return sum(m * w for m, w in known) / sum(w for _, w in known) if known else None
