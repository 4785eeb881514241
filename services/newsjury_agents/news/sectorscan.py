"""Who else gains or suffers: suppliers, customers and peers, fading with each hop."""

from newsjury.agent import abstain
from newsjury.events.assessment import Assessment, Citation
from newsjury.events.base import LinkType
from newsjury.events.facts.base import ALWAYS_KNOWN
from newsjury.events.facts.reference import SupplyLink
from newsjury.events.item import Item
from newsjury.events.reading import Reading
from newsjury.events.result import AgentResult, LinkedTicker
from newsjury.market.snapshots.table import SnapshotView
from newsjury.reading.effects import neighbours
from newsjury_agents.news import replies
from newsjury_agents.news.replies import Summary
from newsjury_agents.news.summaries import phrases
from newsjury_agents.news.summaries.events import told

AGENT_ID = "sectorscan"
HOPS = 2
MAX_LINKS = 16
MAX_PATHS_SHOWN = 6
CONFIDENCE_PER_HOP = 0.8
"""An effect on a neighbour is inferred, not reported."""

ROLES: dict[LinkType, Summary] = {
    "supplier": Summary("supplier", "供应商"),
    "customer": Summary("customer", "客户"),
    "sector": Summary("peer", "同业"),
}
NOTHING = Summary("No effect on suppliers, customers or peers.", "对供应商、客户及同业无明显影响。")


def analyze(item: Item, snapshots: SnapshotView) -> AgentResult:
    reading = item.reading
    if reading is None:
        return abstain(AGENT_ID, item, replies.NO_NEWS)
    links = _links(item, reading, snapshots)
    if not links:
        return replies.outside_field(AGENT_ID, item, reading, NOTHING)
    strongest = max(link.impact_score for link in links)
    confidence = replies.confidence_in(reading)
    cause = told(item, reading, reading.happenings[:1]) if reading.happenings else None
    paths = "; ".join(map(_path, links[:MAX_PATHS_SHOWN]))
    return replies.reply(
        AGENT_ID,
        item,
        reading.signal_type,
        phrases.summary(item, cause, _reached(links), phrases.winners_and_losers(links)),
        f"The effect is inferred from links between companies: {paths}.",
        impact=strongest,
        confidence=confidence * CONFIDENCE_PER_HOP,
        # A company's own affair barely carries, and must not be marked down for that.
        relevance=min(1.0, strongest / reading.impact) ** 3,
        links=links,
        assessments=(
            _assess(item, reading, link, confidence) for link in replies.on_subjects(item, links)
        ),
    )


def _links(item: Item, reading: Reading, view: SnapshotView) -> list[LinkedTicker]:
    """The subjects first, so that none is left without its link when the list is cut."""
    subjects = {subject.ticker for subject in item.subjects}
    # Links are averaged over agents: a faint path would water down a policy's direct hit.
    exposed = {each.ticker for each in item.effects if each.link_type == "macro"}
    reached = (each for each in neighbours(view, reading, HOPS) if each.ticker not in exposed)
    return sorted(reached, key=lambda link: link.ticker not in subjects)[:MAX_LINKS]


def _reached(links: list[LinkedTicker]) -> Summary:
    groups = []
    for link_type, role in ROLES.items():
        symbols = [link.ticker for link in links if link.link_type == link_type]
        names = phrases.tickers(symbols)
        plural = "s" * (len(symbols) > 1)
        groups.append(phrases.filled(Summary(f"{role.en}{plural} {{}}", f"{role.zh}{{}}"), names))
    everyone = Summary(
        "; ".join(filter(None, (e.en for e in groups))), phrases.listed(groups, "，").zh
    )
    return phrases.filled(Summary("this may reach {}", "可能波及{}"), everyone)


def _path(link: LinkedTicker) -> str:
    score = link.direction * link.impact_score
    return f"{' > '.join((*link.via, link.ticker))} ({ROLES[link.link_type].en}, {score:+.2f})"


def _assess(item: Item, reading: Reading, link: LinkedTicker, confidence: float) -> Assessment:
    origin = link.via[0]
    cause = next((each for each in reading.happenings if origin in each.tickers), None)
    sheet = replies.news_sheet(item, link.ticker)
    sheet.cite(
        Citation(kind=SupplyLink.kind, subject=origin, source="supply graph", known_at=ALWAYS_KNOWN)
    )
    sheet.note("origin", origin)
    sheet.note("event", phrases.happened(cause).en if cause else "an event")
    sheet.note("path", " > ".join((*link.via, link.ticker)))
    sheet.note("relation", ROLES[link.link_type].en)
    finding = "News of {event} at {origin} may reach it as a {relation} ({path})."
    confidence *= CONFIDENCE_PER_HOP ** len(link.via)
    return replies.concluded(sheet, link, confidence, "sector", finding)
