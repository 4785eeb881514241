"""Which stories pass the watchlist, and which companies get a card."""

import datetime as dt
import math
from collections.abc import Iterable, Sequence
from itertools import islice

from newsjury.events.item import CoveredStory, Subject
from newsjury.events.news import MAX_SUBJECTS
from newsjury.events.reading import Reading
from newsjury.events.result import LinkedTicker
from newsjury.market.companies.directory import directory
from newsjury.market.companies.graph import graph
from newsjury.market.snapshots.table import SnapshotView
from newsjury.market.tradability import last_bar_at, trading_state
from newsjury.market.watchlist import watchlist
from newsjury.reading.effects import exposed, named, neighbours
from newsjury.reading.impact import NAME_CHARS
from newsjury.reading.taxonomy import kind_of
from newsjury.stories.memory import HORIZON, StoryMemory, coverage_key
from newsjury.stories.story_record import covered_story
from newsjury.text import shortened

STRONGEST_COVERED, LATEST_COVERED = 4, 6
"""A coverage digest holds this many of the week's strongest stories, and of its latest."""
MAX_SEARCHED = 24
MIN_MACRO_IMPACT = 0.25
REASON_CHARS = 400


def concerns_watchlist(view: SnapshotView, tickers: Iterable[str]) -> bool:
    """Whether one of these is watched, or is a supplier, customer or peer of one that is."""
    return any(view.cached(_concerns_watchlist, ticker) for ticker in tickers)


def _concerns_watchlist(view: SnapshotView, ticker: str) -> bool:
    if _is_watched(view, ticker):
        return True
    return any(hop.ticker in view.cached(_watched_issuers) for hop in graph(view).reach(ticker))


def _is_watched(view: SnapshotView, ticker: str) -> bool:
    """With an empty watchlist, every company is."""
    watched = view.cached(_watched_issuers)
    return not watched or directory(view).main_ticker(ticker) in watched


def _watched_issuers(view: SnapshotView) -> frozenset[str]:
    return frozenset(map(directory(view).main_ticker, watchlist(view)))


def effects_of(view: SnapshotView, reading: Reading) -> tuple[LinkedTicker, ...]:
    """Each company once: the named, then those that the story reaches, by their strongest link."""
    effects = {each.ticker: each for each in named(reading)}
    reached = list(neighbours(view, reading))
    for event in reading.happenings:
        if kind_of(event.name).is_public:
            reached += exposed(view, reading, event)
    for each in sorted(reached, key=lambda each: (-each.impact_score, each.ticker)):
        effects.setdefault(each.ticker, each)
    return tuple(effects.values())


def card_effects(view: SnapshotView, effects: Sequence[LinkedTicker]) -> list[LinkedTicker]:
    """The companies named and the watched ones reached. Watched names are the last to be cut."""
    direct = [each for each in effects if each.link_type == "direct"]
    if len(direct) > MAX_SUBJECTS:
        direct.sort(key=lambda each: not _is_watched(view, each.ticker))
    reached = [
        each
        for each in effects
        if each.link_type != "direct"
        and _is_watched(view, each.ticker)
        and (each.link_type != "macro" or each.impact_score >= MIN_MACRO_IMPACT)
    ]
    return direct + reached


def subject_of(
    view: SnapshotView, memory: StoryMemory, effect: LinkedTicker, relevance: float
) -> Subject:
    ticker, now = effect.ticker, view.as_of.timestamp()
    last_bar = last_bar_at(view, ticker)
    state = trading_state(view, ticker)
    if len(state.reason or "") > REASON_CHARS:
        state = state.model_copy(update={"reason": shortened(state.reason or "", REASON_CHARS)})
    return Subject(
        ticker=ticker,
        name=shortened(directory(view).name(ticker), NAME_CHARS),
        link_type=effect.link_type,
        via=effect.via,
        relevance=relevance,
        trading_state=state,
        coverage=_coverage(memory, ticker, now),
        unpriced_story=_unpriced(memory, ticker, last_bar, now),
        last_bar_at=last_bar,
    )


def _coverage(memory: StoryMemory, ticker: str, now: float) -> tuple[CoveredStory, ...]:
    """Stories that name the ticker. One that only reached it as a neighbour is not coverage."""
    strongest = islice(
        memory.strongest(ticker, now - HORIZON, now, STRONGEST_COVERED), MAX_SEARCHED
    )
    direct = (record for record in strongest if ticker in record.tickers)
    latest = memory.latest(coverage_key(ticker), now - HORIZON, now, LATEST_COVERED)
    records = {record.id: record for record in (*islice(direct, STRONGEST_COVERED), *latest)}
    ordered = sorted(records.values(), key=lambda record: (record.time, record.id))
    return tuple(covered_story(record, ticker) for record in ordered)


def _unpriced(
    memory: StoryMemory, ticker: str, last_bar: dt.datetime | None, now: float
) -> CoveredStory | None:
    # News from the very instant of the close is not in that bar; old news that came late is.
    close = last_bar.timestamp() if last_bar else -math.inf
    arrived = memory.strongest(ticker, max(now - HORIZON, close), now, STRONGEST_COVERED)
    strongest = next((each for each in arrived if each.fingerprints.version >= close), None)
    return covered_story(strongest, ticker) if strongest else None
