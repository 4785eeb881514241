"""Hit rates and excess returns, by agent, rating, action and conviction."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from newsjury.events.card import Rating
from newsjury.events.facts.control import VERDICT
from newsjury.events.verdict import Action
from newsjury.market.snapshots.table import SnapshotView
from newsjury.trading.returns import CALL_SESSIONS, Outcome, is_hit, outcome
from newsjury_embedded.backtest.intervals import Estimate, Interval, estimate
from newsjury_embedded.backtest.journal import Group, Opinion

HORIZONS = (1, 5, CALL_SESSIONS)
FALSE_POSITIVE_RATE = 0.05
"""The chance that a whole report of pure noise marks any edge."""
LABEL_ORDER = (*get_args(Rating), *get_args(Action), *"54321", VERDICT)
"""The order of rows in a table of scores. Agents come first, by name."""

Outcomes = Mapping[tuple[str, dt.date, int], Outcome]
"""Measured returns by ticker, session and horizon. Horizons past the last bar are absent."""


class Score(NamedTuple):
    group: Group
    label: str
    horizon: int
    calls: int
    hit_rate: float | None
    """None for a rating that takes no side."""
    hit_rate_interval: Interval | None
    excess_return: float
    """The mean, in the direction of the call; the stock's own where no side was taken."""
    excess_return_interval: Interval | None
    edge: Literal["better", "worse"] | None
    """Set if the excess return differs from zero even allowing for the number of scores."""


def outcomes_of(opinions: Iterable[Opinion], view: SnapshotView) -> Outcomes:
    starts = {(each.card_row.ticker, each.card_row.session) for each in opinions}
    return {
        (ticker, session, horizon): found
        for ticker, session in sorted(starts)
        for horizon in HORIZONS
        if (found := outcome(view, ticker, session, horizon))
    }


def score(opinions: Sequence[Opinion], outcomes: Outcomes) -> list[Score]:
    samples: dict[tuple[Group, str, int], list[tuple[dt.date, float, float]]] = defaultdict(list)
    for group, label, side, card_row in sorted(opinions, key=_order):
        for horizon in HORIZONS:
            if found := outcomes.get((card_row.ticker, card_row.session, horizon)):
                samples[group, label, horizon].append((card_row.session, side, found.excess))
    return [_score(*key, sample, tests=len(samples)) for key, sample in samples.items()]


def _score(
    group: Group, label: str, horizon: int, sample: list[tuple[dt.date, float, float]], tests: int
) -> Score:
    sessions = [session for session, _, _ in sample]
    gains = [-excess if side < 0 else excess for _, side, excess in sample]
    gain, hits = estimate(gains, sessions, horizon), None
    if sample[0][1]:
        hits = estimate([is_hit(side, excess) for _, side, excess in sample], sessions, horizon)
    return Score(
        group=group,
        label=label,
        horizon=horizon,
        calls=len(sample),
        hit_rate=hits.mean if hits else None,
        hit_rate_interval=hits.rate_interval() if hits else None,
        excess_return=gain.mean,
        excess_return_interval=gain.interval(),
        edge=_edge(gain, tests) if hits else None,
    )


def _edge(gain: Estimate, tests: int) -> Literal["better", "worse"] | None:
    """Among a hundred 95% intervals, five miss by chance. Bonferroni's correction allows for it."""
    low, high = gain.interval(1 - FALSE_POSITIVE_RATE / tests) or (0, 0)
    return "better" if low > 0 else "worse" if high < 0 else None


def _order(opinion: Opinion) -> tuple[int, int, str]:
    label = opinion.label
    place = LABEL_ORDER.index(label) if label in LABEL_ORDER else -1
    return get_args(Group).index(opinion.group), place, label
