"""The companies that a story touches: the union of the agents' links."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from newsjury.events.result import LinkedTicker
from newsjury.governance.collect_results import Answer
from newsjury.numbers import settle


def linked_tickers(answers: Iterable[Answer]) -> tuple[LinkedTicker, ...]:
    """One link for each ticker, strongest first. Each agent has one say in a ticker's mean."""
    views: dict[str, dict[str, LinkedTicker]] = defaultdict(dict)
    for spec, result in answers:
        if result.status == "ok":
            for link in result.tickers_linked:
                views[link.ticker].setdefault(spec.agent_id, link)
    merged = (_merge(list(links.values())) for links in views.values())
    return tuple(sorted(merged, key=lambda link: (-link.impact_score, link.ticker)))


def _merge(links: Sequence[LinkedTicker]) -> LinkedTicker:
    if len(links) == 1:
        return links[0]
    closest = max(links, key=lambda link: (link.link_type == "direct", link.impact_score))
    return LinkedTicker(
        ticker=closest.ticker,
        impact_score=settle(sum(link.impact_score for link in links) / len(links)),
        direction=settle(sum(link.direction for link in links) / len(links)),
        link_type=closest.link_type,
        via=closest.via,
    )
