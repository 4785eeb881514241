import datetime as dt
import random

import numpy as np
import pytest

from newsjury.events.batch import batched
from newsjury.market.prices import price_history
from newsjury.market.snapshots.table import SnapshotTable
from newsjury.market.universe import other_stocks, standing
from tests.support.items import AS_OF
from tests.support.prices import LAST_SESSION, make_bars, make_split, view_of, walk

LAST_CLOSES = {"UP": 109, "ACME": 105, "EVEN": 100, "DIP": 98, "DOWN": 90}
MARKET = [
    bar
    for ticker, close in LAST_CLOSES.items()
    for bar in make_bars([100] * 20 + [close], ticker, volumes=[100] * 20 + [2 * close])
]


def place(view, ticker="ACME"):
    return standing(view, price_history(view, ticker))


def test_a_stock_ranks_among_those_that_moved_its_way():
    view = view_of(MARKET)
    assert [place(view, ticker).mover_rank for ticker in LAST_CLOSES] == [1, 2, None, 2, 1]
    assert [place(view, ticker).volume_rank for ticker in LAST_CLOSES] == [1, 2, 3, 4, 5]
    assert place(view).market_relative_volume == 2


def test_indexes_and_other_markets_are_not_among_the_stocks():
    others = [bar for name in ("SPY", "^VIX", "ZETA.JK") for bar in make_bars([100, 120], name)]
    assert place(view_of(MARKET + others)) == place(view_of(MARKET))


def test_too_few_stocks_are_no_market():
    assert place(view_of(bar for bar in MARKET if bar.subject != "UP")) is None


@pytest.mark.parametrize(
    "splits", [[], [make_split(LAST_SESSION, 2, "HALF")]], ids=["suspected", "known"]
)
def test_a_split_is_not_the_day_s_biggest_loss(splits):
    view = view_of([*MARKET, *make_bars([100, 50], "HALF"), *splits])
    assert place(view, "DOWN").mover_rank == 1


def test_a_bar_that_comes_late_counts_from_then_on():
    first, last = make_bars([100, 120], "LATE")
    table = SnapshotTable([*MARKET, first, last.model_copy(update={"known_at": AS_OF})])
    times = AS_OF, last.known_at, AS_OF
    assert [place(table.view(time)).mover_rank for time in times] == [3, 2, 3]


def test_ranks_follow_bars_that_are_loaded_after_a_first_look():
    table = SnapshotTable(MARKET)
    assert place(table.view(AS_OF)).mover_rank == 2
    # As from one file a day.
    first, last = make_bars([100, 120], "NEW")
    for bar in (first, last.model_copy(update={"source": "today.csv"})):
        table.apply(next(batched([bar])))
    assert place(table.view(AS_OF)).mover_rank == 3


def test_a_change_over_a_long_gap_is_no_move_of_one_day():
    old = make_bars([100], "GAP", end=LAST_SESSION - dt.timedelta(days=60))
    assert place(view_of([*MARKET, *old, *make_bars([130], "GAP")])).mover_rank == 2


def test_the_market_s_return_is_the_mean_of_the_others_in_any_order_of_loading():
    walks = {f"T{number}": walk(90, number) for number in range(7)}
    bars = [bar for ticker, closes in walks.items() for bar in make_bars(closes, ticker)]
    shuffled = SnapshotTable()
    random.Random(0).shuffle(bars)
    for start in range(0, len(bars), 100):
        for batch in batched(bars[start : start + 100]):
            shuffled.apply(batch)
    first, second = (
        other_stocks(view, price_history(view, "T0")).returns
        for view in (view_of(bars), shuffled.view(AS_OF))
    )
    means = np.diff(np.log(list(walks.values())[1:])).mean(axis=0)
    assert first[-60:] == pytest.approx(means[-60:], abs=1e-8)
    assert first.tolist() == second.tolist()
