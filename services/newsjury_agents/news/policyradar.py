"""Acts of governments, agencies, courts and central banks: proposed or enacted, and who is hit."""

from newsjury.agent import abstain
from newsjury.events.assessment import Assessment
from newsjury.events.item import Item
from newsjury.events.reading import Happening, Reading, Stage
from newsjury.events.result import AgentResult, LinkedTicker
from newsjury.market.snapshots.table import SnapshotView
from newsjury.reading.effects import exposed, named, sector_effects
from newsjury.reading.official import issuer_of
from newsjury.reading.taxonomy import INDUSTRIES, kind_of
from newsjury_agents.news import replies
from newsjury_agents.news.replies import Summary
from newsjury_agents.news.summaries import fragments
from newsjury_agents.news.summaries.events import describe

AGENT_ID = "policyradar"
BANK_SHARE, BANK_RELEVANCE = 0.9, 0.6
"""These scale down a rate decision, which is mainly macromind's. This agent adds the stance."""
SECONDARY_RELEVANCE = 0.3
EXPOSURE_CONFIDENCE = 0.7
"""Scales confidence for a company that the story does not name."""

STATUS_SENTENCES: dict[Stage, str] = {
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
    act = next(filter(_is_official, reading.happenings), None)
    if act:
        return _act(item, reading, act, snapshots)
    if item.kind == "policy" or reading.signal_type == "policy_change":
        return _talk(item, reading)
    return replies.not_relevant(AGENT_ID, item, reading, NOTHING)


def _is_official(event: Happening) -> bool:
    kind = kind_of(event.name)
    return kind.official or kind.central_bank


def _act(item: Item, reading: Reading, act: Happening, view: SnapshotView) -> AgentResult:
    kind = kind_of(act.name)
    links = (*(e for e in named(reading) if e.ticker in act.tickers), *exposed(view, reading, act))
    status = Summary(STATUS_SENTENCES[act.stage] if kind.type == "policy_change" else "", "")
    exposure = _exposure(reading, act)
    stance = fragments.notable_stance(reading, act)
    # "US imposes tariffs" needs no word on its status. An official title does.
    is_plain = act.stage == "done" and item.kind != "policy"
    summary = fragments.summary(
        item,
        describe(item, reading, [act]),
        None if is_plain else status,
        stance,
        exposure,
        fragments.winners_and_losers(links),
    )
    subject = Summary(f"the story reports {kind.en}", "")
    relevance = BANK_RELEVANCE if kind.central_bank else 1.0
    return replies.reply(
        AGENT_ID,
        item,
        kind.type,
        summary,
        fragments.sentences(subject, status, stance, exposure).en,
        impact=act.impact * (BANK_SHARE if kind.central_bank else 1.0),
        confidence=replies.confidence_in(reading),
        relevance=relevance if act == reading.happenings[0] else SECONDARY_RELEVANCE,
        links=links,
        assess=lambda link: _assess(item, reading, act, link),
    )


def _talk(item: Item, reading: Reading) -> AgentResult:
    issuer = issuer_of(item.kind, item.url, item.body)
    document = DOCUMENTS.get(issuer.stage, DOCUMENT) if issuer else TALK
    source = fragments.filled(Summary(" from {}", "{}的"), fragments.authority(reading))
    source = source if issuer else fragments.NOTHING
    what = Summary(f"This is {document.en}{source.en}.", f"这是{source.zh}{document.zh}")
    return replies.reply(
        AGENT_ID,
        item,
        "policy_change",
        fragments.summary(item, None, what if issuer else Summary("", what.zh)),
        f"{what.en} No exposed company was found.",
        impact=reading.impact,
        confidence=reading.confidence,
        relevance=SECONDARY_RELEVANCE,
    )


def _exposure(reading: Reading, act: Happening) -> Summary:
    known = [name for name in reading.trades if name in INDUSTRIES]
    if known and kind_of(act.name).type == "policy_change":
        names = fragments.listed(Summary(name, INDUSTRIES[name].zh) for name in known)
        return fragments.filled(Summary("it concerns {}", "事关{}行业"), names)
    return fragments.sectors(sector_effects(reading, act))


def _assess(item: Item, reading: Reading, act: Happening, link: LinkedTicker) -> Assessment:
    builder = replies.builder_for(item, link.ticker)
    builder.note("event", fragments.event_names(act).en)
    builder.note("status", "enacted" if act.stage == "done" else act.stage)
    builder.note("authority", reading.authority)
    confidence = replies.confidence_in(reading)
    if stance := fragments.stance(reading):
        builder.note("stance", stance.en)
        builder.note("hawkishness", reading.stance, digits=2)
        finding = "The story reports {event}, which reads as {stance}."
    elif link.link_type == "direct":
        finding = "It is named in a report of {event}."
    else:
        finding = "Its line of business is exposed to {event}."
    if link.link_type != "direct":
        confidence *= EXPOSURE_CONFIDENCE
    return replies.scored(builder, link, confidence, "macro", finding)
