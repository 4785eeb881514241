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
from newsjury_agents.news.summaries import fragments
from newsjury_agents.news.summaries.events import describe

AGENT_ID = "sectorscan"
HOPS = 2
MAX_LINKS = 16
MAX_PATHS_SHOWN = 6
CONFIDENCE_PER_HOP = 0.8
"""Scales confidence at each hop, since an effect on a neighbour is inferred and not reported."""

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
        return replies.not_relevant(AGENT_ID, item, reading, NOTHING)
    strongest = max(link.impact_score for link in links)
    confidence = replies.confidence_in(reading)
    cause = describe(item, reading, reading.happenings[:1]) if reading.happenings else None
    paths = "; ".join(map(_path, links[:MAX_PATHS_SHOWN]))
    return replies.reply(
        AGENT_ID,
        item,
        reading.signal_type,
        fragments.summary(item, cause, _reached(links), fragments.winners_and_losers(links)),
        f"The effect is inferred from links between companies: {paths}.",
        impact=strongest,
        confidence=confidence * CONFIDENCE_PER_HOP,
        # Company-specific news barely spreads, which must not lower the story's score.
        relevance=min(1.0, strongest / reading.impact) ** 3,
        links=links,
        assess=lambda link: _assess(item, reading, link, confidence),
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
        names = fragments.tickers(symbols)
        plural = "s" * (len(symbols) > 1)
        groups.append(fragments.filled(Summary(f"{role.en}{plural} {{}}", f"{role.zh}{{}}"), names))
    everyone = Summary(
        "; ".join(filter(None, (e.en for e in groups))), fragments.listed(groups, "，").zh
    )
    return fragments.filled(Summary("this may reach {}", "可能波及{}"), everyone)


def _path(link: LinkedTicker) -> str:
    score = link.direction * link.impact_score
    return f"{' > '.join((*link.via, link.ticker))} ({ROLES[link.link_type].en}, {score:+.2f})"


def _assess(item: Item, reading: Reading, link: LinkedTicker, confidence: float) -> Assessment:
    origin = link.via[0]
    cause = next((each for each in reading.happenings if origin in each.tickers), None)
    builder = replies.builder_for(item, link.ticker)
    builder.cite(
        Citation(kind=SupplyLink.kind, subject=origin, source="supply graph", known_at=ALWAYS_KNOWN)
    )
    builder.note("origin", origin)
    builder.note("event", fragments.event_names(cause).en if cause else "an event")
    builder.note("path", " > ".join((*link.via, link.ticker)))
    builder.note("relation", ROLES[link.link_type].en)
    finding = "News of {event} at {origin} may reach it as a {relation} ({path})."
    confidence *= CONFIDENCE_PER_HOP ** len(link.via)
    return replies.scored(builder, link, confidence, "sector", finding)
