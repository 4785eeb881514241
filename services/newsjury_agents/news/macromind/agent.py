"""Rates, inflation, jobs, currencies and geopolitics: whom they help or hurt, in which regime."""

from newsjury.agent import abstain, assess_subjects
from newsjury.events.assessment import Assessment
from newsjury.events.item import Item
from newsjury.events.reading import Happening, Reading
from newsjury.events.result import AgentResult, LinkedTicker
from newsjury.market.companies.directory import directory
from newsjury.market.snapshots.table import SnapshotView
from newsjury.reading.effects import exposed, sector_leanings
from newsjury.reading.taxonomy import kind_of
from newsjury_agents.assessment_builder import AssessmentBuilder
from newsjury_agents.news import replies
from newsjury_agents.news.macromind.regime import GAUGES, Regime, regime
from newsjury_agents.news.replies import Summary
from newsjury_agents.news.summaries import phrases
from newsjury_agents.news.summaries.events import told

AGENT_ID = "macromind"
FIELD = ("macro_event", "geopolitical")
SIDE_ISSUE_RELEVANCE = 0.3
"""When the story is mainly about something else, or only talks about the economy."""
LEANING_CONFIDENCE = 0.7
"""How a sector fares is a textbook leaning, not a reported fact."""
REGIME_IMPACT, REGIME_CONFIDENCE = 0.4, 0.5
DEFENSIVE = frozenset({"Consumer Staples", "Health Care", "Utilities"})
"""These feel half of the regime."""

NOTHING = Summary("No macro or geopolitical event.", "不涉及宏观或地缘政治事件。")
TALK = Summary("", "这是宏观经济相关报道，未见明确数据或决议")


def analyze(item: Item, snapshots: SnapshotView) -> AgentResult:
    reading = item.reading
    if reading is None:
        return _review(item, snapshots)
    event = next((each for each in reading.happenings if kind_of(each.name).type in FIELD), None)
    if event is None and reading.signal_type not in FIELD:
        return replies.outside_field(AGENT_ID, item, reading, NOTHING)
    backdrop = regime(snapshots)
    links = exposed(snapshots, reading, event) if event else ()
    what = told(item, reading, [event]) if event else TALK
    lean = phrases.stance_beyond(reading, event) if event else None
    sectors = phrases.sectors(sector_leanings(reading, event)) if event else None
    reported = phrases.happened(event).en if event else "no clear release or decision"
    reasons = phrases.sentences(Summary(f"the story reports {reported}", ""), lean, sectors)
    leads = bool(event and event == reading.happenings[0])
    return replies.reply(
        AGENT_ID,
        item,
        kind_of(event.name).type if event else reading.signal_type,
        phrases.summary(item, what, lean, sectors),
        f"{reasons.en} {_setting(backdrop)}",
        impact=event.impact if event else reading.impact,
        confidence=replies.confidence_in(reading),
        relevance=1 if leads else SIDE_ISSUE_RELEVANCE,
        links=links,
        assessments=(
            _assess(item, reading, event, link, snapshots)
            for link in replies.on_subjects(item, links)
            if event
        ),
    )


def _setting(backdrop: Regime | None) -> str:
    if backdrop is None:
        return "No current macro series is loaded, so the regime is unknown."
    return f"The regime is {backdrop.name.en} ({backdrop.score:+.2f}): {backdrop.evidence}."


def _assess(
    item: Item, reading: Reading, event: Happening, link: LinkedTicker, view: SnapshotView
) -> Assessment:
    sheet = replies.news_sheet(item, link.ticker)
    sheet.note("event", phrases.happened(event).en)
    sheet.note("sector", _sector(view, link.ticker))
    if backdrop := regime(view):
        _note_regime(sheet, backdrop, _felt(view, backdrop, link.ticker))
    verb = "help" if link.direction > 0 else "hurt"
    finding = f"News of {{event}} tends to {verb} its sector, {{sector}}."
    confidence = replies.confidence_in(reading) * LEANING_CONFIDENCE
    return replies.concluded(sheet, link, confidence, "macro", finding)


def _review(item: Item, view: SnapshotView) -> AgentResult:
    """Without news, the regime is all there is to say."""
    backdrop = regime(view)
    if backdrop is None:
        return abstain(AGENT_ID, item, _setting(None))
    current = sum(0.5 if dial.citation.stale else 1 for dial in backdrop.dials) / len(GAUGES)

    def assess(ticker: str) -> Assessment:
        sheet, score = AssessmentBuilder(ticker), _felt(view, backdrop, ticker)
        _note_regime(sheet, backdrop, score)
        return sheet.assessment(score, REGIME_CONFIDENCE * current)

    return assess_subjects(AGENT_ID, item, assess)


def _note_regime(sheet: AssessmentBuilder, backdrop: Regime, direction: float) -> None:
    sheet.note("regime", backdrop.name.en)
    for dial in backdrop.dials:
        sheet.note(dial.gauge.name, dial.value, dial.gauge.unit, digits=2)
        sheet.cite(dial.citation)
    sheet.say(f"The macro regime is {{regime}}: {backdrop.evidence}.", "macro", direction)


def _felt(view: SnapshotView, backdrop: Regime, ticker: str) -> float:
    return backdrop.score * REGIME_IMPACT * (0.5 if _sector(view, ticker) in DEFENSIVE else 1)


def _sector(view: SnapshotView, ticker: str) -> str:
    listing = directory(view).get(ticker)
    return (listing and listing.sector) or "unknown"
