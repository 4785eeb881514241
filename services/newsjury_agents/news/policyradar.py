"""Acts of governments, agencies, courts and central banks: proposed or enacted, and who is hit."""

from newsjury.agent import abstain
from newsjury.events.assessment import Assessment
from newsjury.events.item import Item
from newsjury.events.reading import Happening, Reading, Stage
from newsjury.events.result import AgentResult, LinkedTicker
from newsjury.market.snapshots.table import SnapshotView
from newsjury.reading.effects import exposed, named, sector_leanings
from newsjury.reading.official import issuer_of
from newsjury.reading.taxonomy import INDUSTRIES, kind_of
from newsjury_agents.news import replies
from newsjury_agents.news.replies import Summary
from newsjury_agents.news.summaries import phrases
from newsjury_agents.news.summaries.events import told

AGENT_ID = "policyradar"
BANK_SHARE, BANK_RELEVANCE = 0.9, 0.6
"""A rate decision is macromind's first. This agent adds the stance."""
SIDE_ISSUE_RELEVANCE = 0.3
EXPOSURE_CONFIDENCE = 0.7
"""For a company that the story does not name."""

STATUS: dict[Stage, str] = {
    "done": "enacted",
    "proposed": "proposed",
    "lifted": "lifted",
    "denied": "denied",
    "background": "background",
}
STANDING: dict[Stage, str] = {
    "done": "the measure is announced or enacted",
    "proposed": "the measure is only proposed or reported",
    "lifted": "the measure is being eased or ended",
    "denied": "the measure is denied or averted",
    "background": "the measure is only background to the story",
}
DOCUMENTS: dict[Stage | None, Summary] = {
    "done": Summary("a final rule", "正式规则"),
    "proposed": Summary("a proposed rule", "拟议规则"),
}
DOCUMENT = Summary("an official notice", "官方公告")
TALK = Summary("talk of policy, with no new act", "政策相关报道，未见新举措")
NOTHING = Summary("No act of a government, agency or court.", "不涉及政府、监管机构或法院的举措。")


def analyze(item: Item, snapshots: SnapshotView) -> AgentResult:
    reading = item.reading
    if reading is None:
        return abstain(AGENT_ID, item, replies.NO_NEWS)
    act = next((each for each in reading.happenings if _is_in_field(each)), None)
    if act:
        return _act(item, reading, act, snapshots)
    if item.kind == "policy" or reading.signal_type == "policy_change":
        return _talk(item, reading)
    return replies.outside_field(AGENT_ID, item, reading, NOTHING)


def _is_in_field(happening: Happening) -> bool:
    kind = kind_of(happening.name)
    return kind.official or kind.central_bank


def _act(item: Item, reading: Reading, act: Happening, view: SnapshotView) -> AgentResult:
    kind = kind_of(act.name)
    links = (*(e for e in named(reading) if e.ticker in act.tickers), *exposed(view, reading, act))
    standing = Summary(STANDING[act.stage] if kind.type == "policy_change" else "", "")
    exposure = _lines_of_business(reading, act)
    lean = phrases.stance_beyond(reading, act)
    # "US imposes tariffs" needs no word on its standing. An official title does.
    is_plain = act.stage == "done" and item.kind != "policy"
    summary = phrases.summary(
        item,
        told(item, reading, [act]),
        None if is_plain else standing,
        lean,
        exposure,
        phrases.winners_and_losers(links),
    )
    subject = Summary(f"the story reports {kind.en}", "")
    relevance = BANK_RELEVANCE if kind.central_bank else 1.0
    return replies.reply(
        AGENT_ID,
        item,
        kind.type,
        summary,
        phrases.sentences(subject, standing, lean, exposure).en,
        impact=act.impact * (BANK_SHARE if kind.central_bank else 1.0),
        confidence=replies.confidence_in(reading),
        relevance=relevance if act == reading.happenings[0] else SIDE_ISSUE_RELEVANCE,
        links=links,
        assessments=(_assess(item, reading, act, e) for e in replies.on_subjects(item, links)),
    )


def _talk(item: Item, reading: Reading) -> AgentResult:
    issuer = issuer_of(item.kind, item.url, item.body)
    document = DOCUMENTS.get(issuer.stage, DOCUMENT) if issuer else TALK
    source = phrases.filled(Summary(" from {}", "{}的"), phrases.authority(reading))
    source = source if issuer else phrases.NOTHING
    what = Summary(f"This is {document.en}{source.en}.", f"这是{source.zh}{document.zh}")
    return replies.reply(
        AGENT_ID,
        item,
        "policy_change",
        phrases.summary(item, None, what if issuer else Summary("", what.zh)),
        f"{what.en} No exposed company was found.",
        impact=reading.impact,
        confidence=reading.confidence,
        relevance=SIDE_ISSUE_RELEVANCE,
    )


def _lines_of_business(reading: Reading, act: Happening) -> Summary:
    known = [name for name in reading.trades if name in INDUSTRIES]
    if known and kind_of(act.name).type == "policy_change":
        names = phrases.listed(Summary(name, INDUSTRIES[name].zh) for name in known)
        return phrases.filled(Summary("it concerns {}", "事关{}行业"), names)
    return phrases.sectors(sector_leanings(reading, act))


def _assess(item: Item, reading: Reading, act: Happening, link: LinkedTicker) -> Assessment:
    sheet = replies.news_sheet(item, link.ticker)
    sheet.note("event", phrases.happened(act).en)
    sheet.note("status", STATUS[act.stage])
    sheet.note("authority", reading.authority)
    confidence = replies.confidence_in(reading)
    if stance := phrases.stance(reading):
        sheet.note("stance", stance.en)
        sheet.note("hawkishness", reading.stance, digits=2)
        finding = "The story reports {event}, which reads as {stance}."
    elif link.link_type == "direct":
        finding = "It is named in a report of {event}."
    else:
        finding = "Its line of business is exposed to {event}."
    if link.link_type != "direct":
        confidence *= EXPOSURE_CONFIDENCE
    return replies.concluded(sheet, link, confidence, "macro", finding)
