"""Everything that a backtest found, ready to be shown."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from newsjury.errors import UserError
from newsjury.events.facts.base import END_OF_TIME
from newsjury.events.item import PlanRecord
from newsjury.market.exchanges.table import BENCHMARKS
from newsjury.market.prices import Column, PriceHistory, benchmark, price_history
from newsjury.market.track_record import ledger_weights, plan_record
from newsjury_embedded.backtest.journal import Group, Journal
from newsjury_embedded.backtest.learning import Backtest
from newsjury_embedded.backtest.portfolio import Days, Following, buy_and_hold, follow
from newsjury_embedded.backtest.scores import HORIZONS, Outcomes, Score, outcomes_of, score

TITLES: dict[Group, str] = {
    "agent": "Agent",
    "investment": "Investment rating",
    "momentum": "Momentum rating",
    "action": "Verdict",
    "conviction": "Conviction",
}


class Curve(NamedTuple):
    name: str
    equity: Column
    """At each day's close, from a capital of 1."""
    invested: float = 1.0

    @property
    def total_return(self) -> float:
        return float(self.equity[-1] - 1)

    @property
    def worst_drawdown(self) -> float:
        return float((self.equity / np.maximum.accumulate(self.equity).clip(min=1)).min() - 1)


@dataclass(frozen=True)
class Results:
    journal: Journal
    cost_bps: float
    histories: dict[str, PriceHistory]
    """Of the tickers that have both cards and bars."""
    outcomes: Outcomes
    scores: list[Score]
    days: Days
    following: Following
    curves: list[Curve]
    weights: dict[str, float]
    plans: PlanRecord
    """The weights and the plans are the ledger's at the last signal."""

    def rows(self, group: Group) -> dict[str, dict[int, Score]]:
        """One group's scores, by label and horizon."""
        rows: dict[str, dict[int, Score]] = {}
        for each in self.scores:
            if each.group == group:
                rows.setdefault(each.label, {})[each.horizon] = each
        return rows

    @property
    def finding(self) -> str:
        """Whether anything stands out from chance, in a sentence."""
        if not any(each.excess_return_interval for each in self.scores):
            return "The calls cover too little time to be told from chance."
        edges = [
            f"{TITLES[each.group].lower()} {each.label} ({each.edge} at {each.horizon})"
            for each in self.scores
            if each.edge
        ]
        if not edges:
            return "No agent, rating or conviction did significantly better or worse than chance."
        return f"Significantly different from chance, by horizon in sessions: {', '.join(edges)}."

    @property
    def caveats(self) -> list[str]:
        """Warnings about calls that lack bars or a benchmark."""
        notes = []
        if unpriced := [t for t, _ in self.journal.cards.most_common() if t not in self.histories]:
            notes.append(f"No bars were loaded for {_some(unpriced)}, so no call on them counts.")
        alone = {ticker for (ticker, _, _), each in self.outcomes.items() if not each.benchmarked}
        if plain := sorted(alone - BENCHMARKS.keys()):
            notes.append(
                f"No benchmark covers some calls on {_some(plain)}, so their plain returns count. "
                "Load the bars of an index or its fund, such as SPY."
            )
        return notes


def results_of(backtest: Backtest, cost_bps: float) -> Results:
    """Calls are measured on all loaded bars, also those after the last story."""
    journal, view = backtest.journal, backtest.table.view(END_OF_TIME)
    if not journal.span:
        raise UserError("no story became a signal, so there is nothing to measure")
    histories = {t: prices for t in sorted(journal.cards) if (prices := price_history(view, t))}
    opinions = journal.opinions
    outcomes = outcomes_of(opinions, view)
    if not outcomes:
        raise UserError(
            "no call could be measured: the loaded bars do not cover the sessions after the "
            "stories for any company in them"
        )
    tickers = {ticker for ticker, _, _ in outcomes}
    measured = {t: histories[t] for t in sorted(tickers - BENCHMARKS.keys() or tickers)}
    days = _days(measured, outcomes)
    cost = cost_bps / 10_000
    following = follow(journal, histories, days, cost)
    basket = np.mean([buy_and_hold(days, prices, cost) for prices in measured.values()], axis=0)
    curves = [
        Curve("Following the verdicts", following.equity, following.invested),
        Curve("Buy and hold, equal weights", basket),
    ]
    indexes = Counter(filter(None, (benchmark(view, ticker) for ticker in measured)))
    curves += [
        Curve(f"Benchmark, {index.ticker}", buy_and_hold(days, index, 0))
        for index, _ in indexes.most_common(1)
        if index.dates[-1] >= days[0]
    ]
    learned = backtest.table.view(journal.span[1])
    return Results(
        journal=journal,
        cost_bps=cost_bps,
        histories=histories,
        outcomes=outcomes,
        scores=score(opinions, outcomes),
        days=days,
        following=following,
        curves=curves,
        weights=ledger_weights(learned),
        plans=plan_record(learned),
    )


def _days(histories: dict[str, PriceHistory], outcomes: Outcomes) -> Days:
    """From the first call's session until the last call has run, or most tickers' bars end."""
    sessions = np.array([key[1] for key in outcomes if key[0] in histories], dtype="datetime64[D]")
    days: Days = np.unique(np.concatenate([prices.dates for prices in histories.values()]))
    ends = sorted(prices.dates[-1] for prices in histories.values())
    days = days[(days >= sessions.min()) & (days <= ends[len(ends) // 2])]
    return np.asarray(days[: days.searchsorted(sessions.max()) + max(HORIZONS)])


def _some(tickers: list[str], shown: int = 8) -> str:
    more = f" and {len(tickers) - shown:,} more" if len(tickers) > shown else ""
    return ", ".join(tickers[:shown]) + more
