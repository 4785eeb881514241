"""The latest value of the standard indicators. Each needs more bars than its period."""

import math

import numpy as np

from newsjury.market.prices import YEAR, Column

PERIOD = 14


def rsi(close: Column, period: int = PERIOD) -> float:
    """Wilder's relative strength index; 50 for a price that has not moved in a whole period."""
    changes = np.diff(close)
    if not changes[-period:].any():
        return 50.0  # Else a suspended stock would keep the reading of its last day for ever.
    gain = _wilder(np.maximum(changes, 0), period)
    return _share(gain, _wilder(np.maximum(-changes, 0), period))


def atr(high: Column, low: Column, close: Column, period: int = PERIOD) -> float:
    """Wilder's average true range."""
    return _wilder(np.maximum(high[1:], close[:-1]) - np.minimum(low[1:], close[:-1]), period)


def sma(values: Column, period: int) -> float:
    return float(values[-period:].mean())


def on_balance_volume(close: Column, volume: Column) -> float:
    """Its change over these bars: volume on rising days less volume on falling days."""
    return float(np.sum(np.sign(np.diff(close)) * volume[1:]))


def money_flow_index(
    high: Column, low: Column, close: Column, volume: Column, period: int = PERIOD
) -> float:
    """The part of the money traded that came on days with a rising typical price, in percent."""
    typical = (high + low + close)[-period - 1 :] / 3
    money, changes = typical[1:] * volume[-period:], np.diff(typical)
    return _share(float(money[changes > 0].sum()), float(money[changes < 0].sum()))


def volatility(close: Column) -> float:
    """The standard deviation of daily log returns, annualised."""
    return float(np.diff(np.log(close)).std(ddof=1)) * math.sqrt(YEAR)


def max_drawdown(close: Column) -> float:
    """The deepest fall from an earlier peak, as a positive fraction."""
    return float(1 - (close / np.maximum.accumulate(close)).min())


def correlation(first: Column, second: Column) -> float | None:
    """None if either never varies."""
    first, second = first - first.mean(), second - second.mean()
    spread = math.sqrt(float(np.sum(first**2) * np.sum(second**2)))
    return float(np.sum(first * second)) / spread if spread > 1e-18 else None


def _wilder(values: Column, period: int) -> float:
    """Starts from the plain mean of one period; each later value then weighs 1 / period."""
    keep = 1 - 1 / period
    later = values[period:]
    weights = keep ** np.arange(len(later) - 1, -1, -1)
    return float(values[:period].mean() * keep ** len(later) + np.sum(later * weights) / period)


def _share(up: float, down: float) -> float:
    return 100 * up / (up + down) if up + down > 0 else 50.0
