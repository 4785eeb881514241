import json

import pytest

from newsjury.errors import UserError
from tests.support.data import FIXTURES
from tests.support.files import facts_in
from tests.support.prices import utc

FORM = (FIXTURES / "flows/form4.xml").read_text()


@pytest.mark.parametrize(
    ("header", "known"),
    [
        ("", "2024-10-16T03:59:59"),
        ("<SUBMISSION>\n<FILING-DATE>20241014\n<XML>\n", "2024-10-15T03:59:59"),
        ("<SEC-DOCUMENT>\n<ACCEPTANCE-DATETIME>20241014160730\n<XML>\n", "2024-10-14T20:07:30"),
    ],
)
def test_a_form_is_known_from_its_filing_or_else_from_its_deadline(tmp_path, header, known):
    (filing, trade), _ = facts_in(tmp_path, "form.txt", header + FORM)
    assert filing.known_at == trade.known_at == utc(known)
    assert (trade.subject, trade.role, trade.code, trade.price) == ("ACME", "Director", "P", 42.25)


def test_a_form_that_was_cut_off_is_refused(tmp_path):
    with pytest.raises(UserError, match="not valid XML"):
        facts_in(tmp_path, "form.txt", f"<SUBMISSION>{FORM[:600]}")


@pytest.mark.parametrize(
    "table",
    [
        "Filing Date,Trade Date,Insider Name,Trade Type,Price,Qty\n"
        '2024-10-15,2024-10-11,Roe Sam,S - Sale+OE,$40.00,"-1,500"',
        "name,share,change,filingDate,transactionDate,transactionCode,transactionPrice\n"
        "Roe Sam,9000,-1500,2024-10-15,2024-10-11,S,40",
        "Shares,Value,Text,Insider,Transaction,Start Date\n"
        "1500,60000,Sale at price 40.00 per share.,Roe Sam,,2024-10-11",
    ],
    ids=["OpenInsider", "Finnhub", "yfinance"],
)
def test_each_vendors_table_gives_the_same_trade(tmp_path, table):
    (trade,), _ = facts_in(tmp_path, "ACME.csv", table)
    assert (trade.code, trade.shares, trade.price) == ("S", 1500, 40)
    assert trade.known_at == utc("2024-10-16T03:59:59")


def test_an_unknown_kind_of_trade_is_reported_and_the_rest_is_read(tmp_path):
    table = "date,insider,type,shares\n2024-10-11,A,swap,5\n2024-10-11,B,buy,5\n"
    facts, report = facts_in(tmp_path, "ACME.csv", table)
    assert [each.insider for each in facts] == ["B"]
    assert "line 2: skipped: 'swap' is not a kind of trade" in str(report.skipped[0])


@pytest.mark.parametrize(("tags", "code"), [([], "P"), (["placement"], "J")])
def test_a_sectors_filing_is_in_jakarta_time_and_a_placement_is_no_purchase(tmp_path, tags, code):
    row = {"symbol": "ZBNK.JK", "timestamp": "2024-10-14T14:00:00", "tags": tags}
    row |= {"holder_name": "Contoh", "transaction_type": "buy", "amount_transaction": 500}
    (trade,), _ = facts_in(tmp_path, "filings.json", json.dumps({"results": [row]}))
    assert (trade.code, trade.known_at) == (code, utc("2024-10-14T07:00"))
