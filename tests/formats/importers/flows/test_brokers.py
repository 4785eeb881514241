import json

import pytest

from tests.support.files import facts_in
from tests.support.prices import utc


def read(folder, reply):
    return facts_in(folder, "reply.json", json.dumps(reply))


def entry(broker, **amounts):
    fields = {"netbs_stock_code": "ZBNK", "netbs_date": "20241001", "type": "Asing"}
    return {"netbs_broker_code": broker, **fields, **amounts}


SUMMARY = {
    "brokers_buy": [entry("Q1", bval="4.5125e+10")],
    "brokers_sell": [entry("Q2", sval="-3e+09")],
}


def test_a_stockbit_window_is_known_at_its_end_though_its_rows_bear_its_start(tmp_path):
    data = {"from": "2024-10-01", "to": "2024-10-14", "broker_summary": SUMMARY}
    facts, _ = read(tmp_path, [{"response": {"data": data}}])
    assert [(each.subject, each.net_idr, each.origin) for each in facts] == [
        ("ZBNK.JK", 45_125_000_000, "foreign"),
        ("ZBNK.JK", -3e9, "foreign"),
    ]
    assert {each.known_at for each in facts} == {utc("2024-10-14T09:00")}


def test_a_summary_without_its_window_is_read_as_one_day_with_a_notice(tmp_path):
    facts, report = read(tmp_path, SUMMARY)
    assert facts[0].start == facts[0].end
    assert "one day" in report.notices[0].text


def test_a_broker_on_both_sides_of_a_gross_summary_is_netted(tmp_path):
    gross = {"brokers_buy": [entry("Q1", bval="9")], "brokers_sell": [entry("Q1", sval="4")]}
    (flow,), _ = read(tmp_path, gross)
    assert (flow.net_idr, flow.buy_idr, flow.sell_idr) == (5, 9, 4)


@pytest.mark.parametrize(
    "reply",
    [
        {"symbol": "ZBNK.JK", "top_sellers": [{"broker_code": "Q1", "net_idr": -7}]},
        {"broker_code": "Q1", "top_distributions": [{"symbol": "ZBNK.JK", "net_idr": -7}]},
        {
            "broker_code": "Q1",
            "data": [{"date": "2024-10-14", "summary": [{"symbol": "ZBNK.JK", "nval": -7}]}],
        },
    ],
)
def test_sectors_replies_by_stock_and_by_broker_give_the_same_flow(tmp_path, reply):
    (flow,), _ = read(tmp_path, reply | {"start": "2024-10-01", "end": "2024-10-14"})
    assert (flow.subject, flow.broker, flow.net_idr) == ("ZBNK.JK", "Q1", -7)
    assert flow.known_at == utc("2024-10-14T09:00")


def test_a_row_without_any_value_is_reported(tmp_path):
    table = "date,broker,buy,sell\n2024-10-14,Q1,,\n2024-10-14,Q2,9,4\n"
    facts, report = facts_in(tmp_path, "ZBNK.csv", table)
    assert [(each.subject, each.net_idr) for each in facts] == [("ZBNK.JK", 5)]
    assert report.skipped[0].where == "line 2"


def test_a_registry_row_with_a_wrong_code_or_cohort_is_reported(tmp_path):
    table = "code,cohort\nQ1,Retail\nQ2,unknown\nQ3,whales\nTotal,mixed\n"
    facts, report = facts_in(tmp_path, "brokers.csv", table)
    assert [each.cohort for each in facts] == ["retail", None]
    assert "'whales' is not one of" in report.skipped[0].cause


def test_a_months_holders_are_known_only_in_the_next(tmp_path):
    rows = [{"date": "2024-09-30", "total_l": 30, "total_f": 10}]
    (fact,), _ = read(tmp_path, {"symbol": "ZBNK.JK", "data": rows})
    assert (fact.foreign_pct, fact.known_at.month) == (25, 10)
