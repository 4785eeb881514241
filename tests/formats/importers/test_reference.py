import json

import pytest

from newsjury.events.facts.base import ALWAYS_KNOWN
from newsjury.market.companies.directory import directory_of
from tests.support.data import FIXTURES
from tests.support.files import facts_at, facts_in

INDEX_MEMBERS = (
    "Symbol,Security,GICS Sector,Headquarters Location,Date added,CIK\n"
    'ZQ.B,Zorq Corp,Energy,"Nowhere, Ohio",2020-01-02,42\n'
)


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"0": {"cik_str": 42, "ticker": "ZQ-B", "title": "Zorq Corp"}}),
        json.dumps({"fields": ["cik", "name", "ticker"], "data": [[42, "Zorq Corp", "ZQ-B"]]}),
        INDEX_MEMBERS,
    ],
    ids=["SEC", "SEC with exchanges", "index members"],
)
def test_every_list_spells_a_share_class_alike_and_is_always_known(tmp_path, content):
    (company,), _ = facts_in(tmp_path, "list", content)
    assert (company.subject, company.name, company.cik) == ("ZQ.B", "Zorq Corp", 42)
    assert company.known_at == ALWAYS_KNOWN


def test_an_indonesian_list_takes_its_suffix_and_the_sector_in_its_name(tmp_path):
    content = "code,name,listingDate,listingBoard\nKOPX,Kopi Senja Tbk.,2019-05-02,Utama\n"
    facts, _ = facts_in(tmp_path, "Consumer_Non-Cyclicals.csv", content)
    assert directory_of(facts).get("KOPX.JK").sector == "Consumer Staples"


def test_aliases_come_several_to_a_cell_or_one_to_a_row(tmp_path):
    in_a_cell, _ = facts_at(FIXTURES / "reference" / "companies.csv")
    in_rows, _ = facts_in(tmp_path, "a.csv", "ticker,alias\nACME,Acme\nacme,Roadrunner Works\n")
    assert in_a_cell[0].aliases == in_rows[0].aliases == ("Acme", "Roadrunner Works")


def test_links_keep_their_weight_and_date_and_unknown_ends_are_told():
    (link, _), report = facts_at(FIXTURES / "reference" / "links.csv")
    assert (link.subject, link.customer, link.weight, link.known_at.day) == (
        "ACME",
        "BOLT",
        0.8,
        14,
    )
    assert report.notices[0].text.endswith("ACME, BOLT")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("KO,KO,1,add", "linked to itself"),
        ("*,KO,1,add", "only where the action is remove"),
        ("KO,MCD,7,add", "weight"),
        ("KO,MCD,NaN,add", "weight: NaN"),
        ("KO,MCD,1,swap", "neither add nor remove"),
        ("Coca Cola,MCD,1,add", "not a ticker symbol"),
    ],
)
def test_a_bad_link_is_skipped_with_its_cause(tmp_path, row, cause):
    content = f"supplier,customer,weight,action\nPEP,WMT,,\n{row}\n"
    facts, report = facts_in(tmp_path, "links.csv", content)
    assert len(facts) == 1
    assert cause in report.skipped[0].cause
