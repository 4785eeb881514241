import datetime as dt

import pytest

from newsjury.formats.files.source import knowing
from newsjury.market.companies.directory import directory_of
from newsjury.market.companies.graph import graph
from newsjury.market.companies.links import builtin_peers, builtin_supply
from newsjury.market.snapshots.table import SnapshotTable
from tests.support.files import facts_in


@pytest.fixture(scope="module")
def built_in():
    return graph(knowing(()))


@pytest.fixture
def graph_with(tmp_path):
    def load(text, year=2030):
        facts, _ = facts_in(tmp_path, "links.csv", text)
        return graph(SnapshotTable(facts).view(dt.datetime(year, 6, 1, tzinfo=dt.UTC)))

    return load


def test_the_built_in_links_are_many_and_span_the_sectors():
    companies = directory_of(())
    sectors = {companies.get(supplier).sector for supplier, _ in builtin_supply()}
    assert len(builtin_supply()) >= 200
    assert {"Energy", "Health Care", "Industrials", "Consumer Staples"} <= sectors


def test_every_built_in_link_joins_two_main_tickers_of_the_directory():
    mains = {listing.ticker for listing in directory_of(()) if not listing.main}
    pairs = [*builtin_supply(), *builtin_peers()]
    assert [pair for pair in pairs if len(set(pair) & mains) != 2] == []


def linked(links, relation, ticker):
    return tuple(hop.ticker for hop in links.reach(ticker) if hop.link_type == relation)


def test_a_link_is_seen_from_both_ends_and_by_every_share_class(built_in):
    assert {"ASML", "AMAT"} <= set(linked(built_in, "supplier", "TSM"))
    assert "TSM" in linked(built_in, "customer", "ASML")
    assert linked(built_in, "supplier", "GOOG") == linked(built_in, "supplier", "GOOGL") != ()


def test_suppliers_of_one_thing_to_one_customer_are_peers(built_in):
    assert "AMAT" in built_in.peers("ASML")
    assert "ENTG" not in built_in.peers("ASML")


def test_news_fades_with_each_hop_and_shows_its_path(built_in):
    hops = {hop.ticker: hop for hop in built_in.reach("NVDA", hops=2)}
    assert (hops["ASML"].link_type, hops["ASML"].via) == ("supplier", ("NVDA", "TSM"))
    assert 1 > hops["TSM"].strength > hops["ASML"].strength > 0
    assert "ASML" not in {hop.ticker for hop in built_in.reach("NVDA")}


def test_a_file_adds_and_removes_links(graph_with):
    links = graph_with("supplier,customer,action\nacme,TSM,add\nASML,TSM,remove\n")
    assert {"ACME", "AMAT"} <= set(linked(links, "supplier", "TSM"))
    assert "ASML" not in linked(links, "supplier", "TSM")


def test_a_file_can_replace_the_whole_graph(graph_with):
    links = graph_with(
        "supplier,customer,ticker,peer,action\n*,*,,,remove\n,,*,*,remove\nACME,TSM,,,\n,,TSM,KO,\n"
    )
    assert [hop.ticker for hop in links.reach("TSM", hops=3)] == ["ACME", "KO"]
    assert links.reach("NVDA") == ()


def test_a_dated_link_holds_from_its_date_until_its_removal(graph_with):
    text = "supplier,customer,date,action\nACME,BOLT,2021-01-05,add\nACME,BOLT,2023-01-05,remove\n"
    seen = [linked(graph_with(text, year), "customer", "ACME") for year in (2020, 2022, 2024)]
    assert seen == [(), ("BOLT",), ()]


def test_a_circle_of_suppliers_never_reaches_its_origin(graph_with):
    links = graph_with("supplier,customer\nAAAA,BBBB\nBBBB,CCCC\nCCCC,AAAA\n")
    assert sorted(hop.ticker for hop in links.reach("AAAA", hops=50)) == ["BBBB", "CCCC"]
