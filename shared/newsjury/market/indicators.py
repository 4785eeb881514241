"""The latest value of the standard indicators. Each needs more bars than its period."""

import math
from functools import lru_cache

import numpy as np

from newsjury.market.prices import YEAR, Column

PERIOD = 14


def differences(values: Column) -> Column:
    """As `np.diff`. On a few dozen values, numpy's own checks cost more than the arithmetic."""
    return values[1:] - values[:-1]


def mean(values: Column) -> float:
    """As `np.mean`, without numpy's checks."""
    return float(values.sum() / len(values))


def rsi(close: Column, period: int = PERIOD) -> float:
    """Wilder's relative strength index; 50 for a price that has not moved in a whole period."""
    changes = differences(close)
    if not changes[-period:].any():
        return 50.0  # Else a suspended stock would keep the reading of its last day for ever.
    gain = _wilder(np.maximum(changes, 0), period)
    return _share(gain, _wilder(np.maximum(-changes, 0), period))


def atr(high: Column, low: Column, close: Column, period: int = PERIOD) -> float:
    """Wilder's average true range."""
    return _wilder(np.maximum(high[1:], close[:-1]) - np.minimum(low[1:], close[:-1]), period)


def sma(values: Column, period: int) -> float:
    return mean(values[-period:])


def on_balance_volume(close: Column, volume: Column) -> float:
    """Its change over these bars: volume on rising days less volume on falling days."""
    return float((np.sign(differences(close)) * volume[1:]).sum())


def money_flow_index(
    high: Column, low: Column, close: Column, volume: Column, period: int = PERIOD
) -> float:
    """The part of the money traded that came on days with a rising typical price, in percent."""
    typical = (high + low + close)[-period - 1 :] / 3
    money, changes = typical[1:] * volume[-period:], differences(typical)
    return _share(float(money[changes > 0].sum()), float(money[changes < 0].sum()))


def volatility(close: Column) -> float:
    """The standard deviation of daily log returns, annualised."""
    returns = differences(np.log(close))
    deviations = returns - mean(returns)
    return math.sqrt((deviations * deviations).sum() / (len(returns) - 1)) * math.sqrt(YEAR)


def max_drawdown(close: Column) -> float:
    """The deepest fall from an earlier peak, as a positive fraction."""
    return float(1 - (close / np.maximum.accumulate(close)).min())


def correlation(first: Column, second: Column) -> float | None:
    """None if either never varies."""
    first, second = first - mean(first), second - mean(second)
    spread = math.sqrt(float((first**2).sum() * (second**2).sum()))
    return float((first * second).sum()) / spread if spread > 1e-18 else None


def _wilder(values: Column, period: int) -> float:
    """Starts from the plain mean of one period; each later value then weighs 1 / period."""
    keep = 1 - 1 / period
    later = values[period:]
    weighted = float((later * _decay_weights(keep, len(later))).sum())
    return mean(values[:period]) * keep ** len(later) + weighted / period


@lru_cache(maxsize=64)
def _decay_weights(keep: float, count: int) -> Column:
    """Weights that rise to 1. On one day, most stocks' histories have the same length."""
    return keep ** np.arange(count - 1, -1, -1, dtype=np.float64)


def _share(up: float, down: float) -> float:
    return 100 * up / (up + down) if up + down > 0 else 50.0
