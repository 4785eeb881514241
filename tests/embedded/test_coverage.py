import datetime as dt
import json

from pydantic_core import to_json
from rich.console import Console

from newsjury.events.facts.control import Watch
from newsjury.events.facts.prices import FreeFloat
from newsjury.events.roster import BUILT_IN, ROSTER
from newsjury.market.coverage import NEEDS, coverage
from newsjury.market.snapshots.table import SnapshotTable
from newsjury_cli.views.coverage import coverage_view
from newsjury_embedded.coverage import ticker_reports
from tests.support.items import AS_OF
from tests.support.prices import LAST_SESSION, make_bars, view_of, walk

BARS = make_bars(walk(30))


def reports(facts, *tickers, days_later=0):
    as_of = AS_OF + dt.timedelta(days=days_later)
    return list(ticker_reports(SnapshotTable(facts), as_of, ROSTER, tickers))


def agents(facts, **arguments):
    (report,) = reports(facts, "ACME", **arguments)
    return {each.agent_id: each for each in report.agents}


def test_coverage_counts_and_dates_only_what_is_known():
    later = make_bars([100], end=LAST_SESSION + dt.timedelta(days=1))
    floating = FreeFloat(subject="ACME", source="test", fraction=0.5)
    holdings = coverage(view_of([*BARS, *later, floating]), "ACME").holdings
    assert [each[:4] for each in holdings if each.rows] == [
        ("bars", 30, LAST_SESSION, 1),
        ("free float", 1, None, None),
    ]


def test_coverage_says_when_a_stock_is_not_trading():
    idle = make_bars([10, 10], volumes=[5, 0])
    assert coverage(view_of(idle), "ACME").caveats == ("No shares traded on 2024-10-14.",)


def test_data_that_a_market_lacks_is_not_asked_for():
    assert coverage(view_of([]), "ACME").to_load("broker_intel") == []
    assert coverage(view_of([]), "ZETA.JK").to_load("broker_intel") == ["broker summaries"]


def test_every_snapshot_agent_has_something_to_load():
    for row in BUILT_IN.values():
        assert set(row.facts) <= {need.name for need in NEEDS}
        assert row.facts or row.role == "news"


def test_readiness_is_what_the_agent_really_answers():
    assert agents(BARS)["technical"].status == "ready"
    assert agents(BARS, days_later=14)["technical"].status == "stale"
    short = agents(BARS[-5:])["technical"]
    assert (short.status, short.why) == ("abstains", "Too few bars: 5 of the 15 needed.")
    assert short.load == ["daily bars with volume"]


def test_the_watchlist_is_reported_or_else_the_loaded_stocks():
    facts = [*BARS, *make_bars([100], "SPY")]
    assert [each.data.ticker for each in reports(facts)] == ["ACME"]
    assert [each.data.ticker for each in reports([*facts, Watch(subject="BOLT")])] == ["BOLT"]


def test_a_report_reads_on_a_terminal_and_as_json_and_keeps_file_names_as_text():
    (report,) = reports([*BARS, *make_bars([1] * 30, source="[red]\x1b.csv", as_traded=True)])
    console = Console(width=200, record=True)
    console.print(coverage_view(report))
    text = console.export_text()
    assert "bars 30 to 2024-10-14 (yesterday)" in text
    assert "only [red]\ufffd.csv is used" in text
    assert "Load quarterly statements" in text
    assert json.loads(to_json(report.record()))["data"][0]["latest"] == "2024-10-14"
