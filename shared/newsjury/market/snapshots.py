"""The table of all facts, and the view of it from one point in time."""

import datetime as dt
import math
from bisect import bisect_right
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar, TypeVarTuple, cast

from newsjury.events.batch import Batch
from newsjury.events.facts.base import Fact

F = TypeVar("F", bound=Fact)
T = TypeVar("T")
Args = TypeVarTuple("Args")

MEMO_ENTRIES = 30_000
DAY_SECONDS = 86_400


class _Series:
    """Every version of the rows of one kind about one subject."""

    __slots__ = ("_by_version", "_sorted")

    def __init__(self) -> None:
        self._by_version: dict[Hashable, Fact] = {}
        self._sorted: tuple[list[float], list[Fact]] | None = None

    def add(self, rows: Iterable[Fact]) -> None:
        for row in rows:
            self._by_version[row.known_at, row.source, row.identity()] = row
        self._sorted = None

    def by_time(self) -> tuple[list[float], list[Fact]]:
        if self._sorted is None:
            rows = sorted(self._by_version.values(), key=lambda row: (row.known_at, row.source))
            self._sorted = [row.known_at.timestamp() for row in rows], rows
        return self._sorted


class _Memo(NamedTuple):
    value: Any
    valid_from: float
    valid_until: float
    kinds: frozenset[str]
    """The kinds of fact that were read to compute the value."""
    version: int
    """The table's version at the time."""


class SnapshotTable:
    """All facts loaded so far. Applying a batch twice changes nothing."""

    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self._series: dict[str, dict[str, _Series]] = defaultdict(dict)
        self._version = 0
        self._changed_in: dict[str, int] = {}
        self._memos: OrderedDict[Hashable, _Memo] = OrderedDict()
        for fact in facts:
            self._add(fact.kind, fact.subject, (fact,))

    def apply(self, batch: Batch) -> None:
        self._add(batch.kind, batch.subject, batch.rows)

    def view(self, as_of: dt.datetime) -> "SnapshotView":
        return SnapshotView(self, as_of)

    def _add(self, kind: str, subject: str, rows: Sequence[Fact]) -> None:
        self._series[kind].setdefault(subject, _Series()).add(rows)
        self._version += 1
        self._changed_in[kind] = self._version


class SnapshotView:
    """The facts with `known_at <= as_of`. Agents get nothing else, so none can see the future.

    Each read narrows the span of time in which it would give the same answer. That is how
    `cached` knows for how long a result holds, with no key for the caller to get wrong.
    """

    def __init__(self, table: SnapshotTable, as_of: dt.datetime) -> None:
        self._table = table
        self._as_of = as_of
        self._now = as_of.timestamp()
        self._valid_from, self._valid_until = -math.inf, math.inf
        self._kinds: set[str] = set()

    @property
    def as_of(self) -> dt.datetime:
        """The exact instant. A cached result that reads it holds for this instant alone."""
        self._narrow(self._now, math.nextafter(self._now, math.inf))
        return self._as_of

    @property
    def today(self) -> dt.date:
        """The date in UTC. A cached result that reads it holds for the day."""
        midnight = self._now // DAY_SECONDS * DAY_SECONDS
        self._narrow(midnight, midnight + DAY_SECONDS)
        return self._as_of.astimezone(dt.UTC).date()

    def count_past(self, times: Sequence[float]) -> int:
        """How many of these ascending Unix times are at or before `as_of`."""
        count = bisect_right(times, self._now)
        self._narrow(
            times[count - 1] if count else -math.inf,
            times[count] if count < len(times) else math.inf,
        )
        return count

    def history(self, fact_type: type[F], subject: str) -> list[F]:
        """Every known version of every row, from all sources, in the order they became known."""
        self._kinds.add(fact_type.kind)
        series = self._table._series[fact_type.kind].get(subject)
        if series is None:
            return []
        times, rows = series.by_time()
        return cast(list[F], rows[: self.count_past(times)])

    def rows(self, fact_type: type[F], subject: str) -> list[F]:
        """The latest known version of each row, ordered by identity."""
        latest = {row.identity(): row for row in self.history(fact_type, subject)}
        return [latest[identity] for identity in sorted(latest)]

    def subjects(self, fact_type: type[Fact]) -> list[str]:
        """The subjects with a known row of this kind, sorted. Visits them all: cache the result."""
        self._kinds.add(fact_type.kind)
        return sorted(
            subject
            for subject, series in self._table._series[fact_type.kind].items()
            if self.count_past(series.by_time()[0][:1])
        )

    def cached(self, compute: Callable[["SnapshotView", *Args], T], *args: *Args) -> T:
        """`compute(view, *args)`, reused until anything that it read would differ.

        `compute` must be a pure, named function, `args` hashable, and the result left unchanged.
        """
        key = (compute, args)
        memos = self._table._memos
        memo = memos.get(key)
        if memo is None or not self._holds(memo):
            inner = SnapshotView(self._table, self._as_of)
            value = compute(inner, *args)
            memo = memos[key] = _Memo(
                value,
                inner._valid_from,
                inner._valid_until,
                frozenset(inner._kinds),
                self._table._version,
            )
            if len(memos) > MEMO_ENTRIES:
                memos.popitem(last=False)
        memos.move_to_end(key)
        self._narrow(memo.valid_from, memo.valid_until)
        self._kinds |= memo.kinds
        return cast(T, memo.value)

    def _holds(self, memo: _Memo) -> bool:
        changed_in = self._table._changed_in
        return memo.valid_from <= self._now < memo.valid_until and (
            memo.version == self._table._version
            or all(changed_in.get(kind, 0) <= memo.version for kind in memo.kinds)
        )

    def _narrow(self, start: float, end: float) -> None:
        self._valid_from = max(self._valid_from, start)
        self._valid_until = min(self._valid_until, end)
