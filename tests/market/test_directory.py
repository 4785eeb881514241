import datetime as dt

from newsjury.events.facts.company import Filing, cik_subject
from newsjury.events.facts.reference import Company
from newsjury.formats.files.source import knowing
from newsjury.market.companies.directory import directory, directory_of
from newsjury.market.companies.filers import filed_by
from newsjury.market.snapshots.table import SnapshotTable

MARCH = dt.datetime(2024, 3, 1, tzinfo=dt.UTC)
CLASSES = [
    Company(subject="ZQB", source="sec", name="ZORQ CORP", cik=42, rank=2),
    Company(subject="ZQA", source="sec", name="ZORQ CORP", cik=42, rank=1),
    Company(subject="ZQA", source="mine", name="Zorq", sector="Technology", industry="Gadgets"),
]


def test_large_us_and_european_companies_and_adrs_need_no_download():
    companies = directory_of(())
    tickers = ["AAPL", "ZTS", "SIE.DE", "MC.PA", "TSCO.L", "TSM", "ASML", "BABA", "NVO"]
    assert [ticker for ticker in tickers if ticker not in companies] == []


def test_share_classes_and_home_listings_have_one_main_ticker():
    main = directory_of(()).main_ticker
    assert [main(each) for each in ("GOOG", "2330.TW", "UNKNOWN")] == ["GOOGL", "TSM", "UNKNOWN"]


def test_sources_merge_the_same_in_any_order():
    companies = directory_of(CLASSES)
    assert list(companies) == list(directory_of(reversed(CLASSES)))
    listing = companies.get("ZQA")
    assert (listing.name, listing.sector, listing.cik) == ("Zorq", "Information Technology", 42)


def test_securities_with_one_cik_are_one_issuer():
    companies = directory_of(CLASSES)
    assert companies.main_ticker("ZQB") == companies.by_cik("0000000042") == "ZQA"
    assert companies.in_industry("gadgets") == ("ZQA",)


def test_a_loaded_list_does_not_rename_a_built_in_company():
    companies = directory_of([Company(subject="NVDA", source="sec", name="NVIDIA CORP", cik=7)])
    assert (companies.name("NVDA"), companies.by_cik(7)) == ("Nvidia", "NVDA")


def test_an_undated_company_is_always_known_and_a_dated_one_from_its_date():
    table = SnapshotTable([*CLASSES, Company(subject="NEWQ", source="mine", known_at=MARCH)])
    before = directory(table.view(MARCH - dt.timedelta(days=9_000)))
    assert "ZQA" in before
    assert "NEWQ" not in before
    assert "NEWQ" in directory(table.view(MARCH))


def test_filings_are_found_under_the_main_ticker_or_the_cik():
    named = Filing(subject="ZQA", source="sec", known_at=MARCH, form="8-K")
    unnamed = Filing(subject=cik_subject(42), source="sec", known_at=MARCH.replace(day=2), form="4")
    assert filed_by(knowing([*CLASSES, named, unnamed]), Filing, "ZQB") == [named, unnamed]
