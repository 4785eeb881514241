"""Per ticker: the data that is loaded, the agents that lack theirs, and what to load."""

from collections import defaultdict
from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from newsjury.market.coverage import Holding
from newsjury_cli.views.plain_table import plain_table
from newsjury_cli.views.text import safe
from newsjury_embedded.coverage import Readiness, TickerReport

COLOURS = {"ready": "green", "stale": "yellow", "abstains": "yellow", "fails": "red"}


def coverage_view(report: TickerReport) -> RenderableType:
    answering = sum(each.status in ("ready", "stale") for each in report.agents)
    title = safe(report.data.ticker, "bold")
    title.append(f"  {answering} of {len(report.agents)} snapshot agents have data", "not bold")
    table = plain_table(("", ""), _rows(report))
    table.show_header = False
    return Group(title, Padding(table, (0, 0, 1, 2), expand=False))


def _rows(report: TickerReport) -> Iterator[tuple[object, object]]:
    holdings = report.data.holdings
    yield "loaded", "; ".join(_holding(each) for each in holdings if each.rows) or "nothing"
    if missing := [each.name for each in holdings if not each.rows]:
        yield "missing", ", ".join(missing)
    for caveat in report.data.caveats:
        yield Text("note", style="yellow"), caveat
    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    for each in sorted(report.agents, key=lambda each: list(COLOURS).index(each.status)):
        alike[each.status, _advice(each)].append(each.agent_id)
    for (status, advice), agents in alike.items():
        yield Text(status, style=COLOURS[status]), ", ".join(agents) + (advice and f": {advice}")


def _holding(held: Holding) -> str:
    text = f"{held.name} {held.rows:,}"
    if held.age_days is None:
        return text
    age = {0: "today", 1: "yesterday"}.get(held.age_days, f"{held.age_days:,} days ago")
    return f"{text} to {held.latest} ({'ahead' if held.age_days < 0 else age})"


def _advice(agent: Readiness) -> str:
    if not agent.load:
        return agent.why
    return f"{agent.why} Load {'newer ' * (agent.status == 'stale')}{', or '.join(agent.load)}."
