"""Follows the verdicts with pretend money, and resumes where it stopped.

    python examples/paper_trader.py book.json

It fills at the card's last close, which nobody could do, and sees a price only when a signal
brings one. It shows how to consume signals safely and says nothing about returns.
"""

import argparse
import asyncio
import json
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pydantic import BaseModel

from newsjury.client import TickerSignal, UserError, connect, ticker_signals

MAX_AGE = timedelta(minutes=15)


class Position(BaseModel):
    cost: float
    price: float
    stop: float
    target: float


class Book(BaseModel):
    cash: float = 100_000
    positions: dict[str, Position] = {}
    seen_until: dict[str, datetime] = {}
    """By ticker. Signals can arrive out of order, and the last few again after a crash."""

    def trade(self, row: TickerSignal) -> dict[str, object] | None:
        last = self.seen_until.get(row.ticker)
        if (last and row.as_of <= last) or row.reference_price is None:
            return None
        self.seen_until[row.ticker] = row.as_of
        if "defer_execution" in row.flags:  # Halted, or at a price limit.
            return None
        act = self._sell if row.ticker in self.positions else self._buy
        return act(row, row.reference_price)

    def _buy(self, row: TickerSignal, price: float) -> dict[str, object] | None:
        if not (row.action == "BUY" and row.size_pct and row.stop and row.target):
            return None
        capital = self.cash + sum(position.cost for position in self.positions.values())
        cost = round(capital * row.size_pct / 100, 2)
        if cost > self.cash:
            return None
        self.cash -= cost
        self.positions[row.ticker] = Position(
            cost=cost, price=price, stop=row.stop, target=row.target
        )
        return {"side": "buy", "ticker": row.ticker, "price": price, "amount": cost}

    def _sell(self, row: TickerSignal, price: float) -> dict[str, object] | None:
        held = self.positions[row.ticker]
        if row.action != "AVOID" and held.stop < price < held.target:
            return None
        amount = round(held.cost * price / held.price, 2)
        self.cash += amount
        del self.positions[row.ticker]
        return {"side": "sell", "ticker": row.ticker, "price": price, "amount": amount}


def load(path: Path) -> Book:
    return Book.model_validate_json(path.read_bytes()) if path.exists() else Book()


def save(book: Book, path: Path) -> None:
    """In one step, so that a crash leaves the old book or the new one."""
    draft = path.with_name(f"{path.name}.new")
    draft.write_text(book.model_dump_json(indent=2))
    draft.replace(path)


async def follow(path: Path, idle: float | None) -> None:
    book = load(path)
    async with connect() as client, client.signals(group="paper-trader", idle=idle) as signals:
        async for signal in signals:
            # A new group starts with the oldest signal, and a stopped one has a backlog.
            if datetime.now(UTC) - signal.as_of > MAX_AGE:
                continue
            trades = [trade for row in ticker_signals(signal) if (trade := book.trade(row))]
            save(book, path)  # Before the next signal is asked for, which marks this one handled.
            for trade in trades:
                print(json.dumps({**trade, "signal_id": signal.id}), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Follows the verdicts with pretend money.")
    parser.add_argument("book", type=Path, help="the file that keeps cash and positions")
    parser.add_argument("--idle-exit", type=float, metavar="SECONDS", help="end when it is quiet")
    arguments = parser.parse_args()
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(follow(arguments.book, arguments.idle_exit))
    except UserError as error:
        sys.exit(f"error: {error}")
