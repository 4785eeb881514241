import numpy as np
import pytest
import talib

from newsjury.market import indicators
from newsjury.market.bars.moves import relative_volumes
from tests.support.prices import walk


@pytest.mark.parametrize("count", [15, 16, 40, 300, 3_000])
@pytest.mark.parametrize("seed", range(3))
def test_indicators_agree_with_ta_lib(count, seed):
    random = np.random.default_rng(seed)
    close, volume = np.array(walk(count, seed)), random.uniform(1e5, 1e7, count)
    high, low = close * random.uniform(1, 1.03, count), close * random.uniform(0.97, 1, count)
    returns = np.diff(np.log(close))
    pairs = {
        "rsi": (indicators.rsi(close), talib.RSI(close)),
        "atr": (indicators.atr(high, low, close), talib.ATR(high, low, close)),
        "sma": (indicators.sma(close, 10), talib.SMA(close, 10)),
        "obv": (indicators.on_balance_volume(close, volume), talib.OBV(close, volume) - volume[0]),
        "mfi": (
            indicators.money_flow_index(high, low, close, volume),
            talib.MFI(high, low, close, volume),
        ),
        "correlation": (indicators.correlation(high, low), talib.CORREL(high, low, count)),
        "volatility": (
            indicators.volatility(close),
            talib.STDDEV(returns, count - 1) * np.sqrt(252 * (count - 1) / (count - 2)),
        ),
    }
    ours = {name: value for name, (value, _) in pairs.items()}
    assert ours == pytest.approx({name: theirs[-1] for name, (_, theirs) in pairs.items()})


def test_rsi_is_neutral_once_the_price_has_stood_still_for_a_period():
    assert indicators.rsi(np.array([*range(30, 10, -1), *[11] * 14], dtype=float)) == 50


def test_a_drawdown_runs_from_an_earlier_peak():
    assert indicators.max_drawdown(np.array([50, 100, 60, 200, 150.0])) == pytest.approx(0.4)


def test_nothing_correlates_with_a_constant():
    assert indicators.correlation(np.ones(5), np.arange(5.0)) is None


def test_relative_volume_leaves_out_the_day_itself_and_unknown_days():
    ratios = relative_volumes(np.array([1e9, *[100.0] * 19, np.nan, 320]))
    assert ratios[-1] == pytest.approx(3.2)
    assert np.isnan(ratios[:10]).all()
