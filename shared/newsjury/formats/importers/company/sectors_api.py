"""The Sectors API's replies about Indonesian companies' accounts."""

import datetime as dt
from collections.abc import Iterator
from statistics import median
from typing import Any

from newsjury.events.facts.base import Fact
from newsjury.events.facts.company import IndustryRatios, Ratios, Segment
from newsjury.events.facts.reference import Company
from newsjury.formats.files.source import Source
from newsjury.formats.importers.base import Importer, at_close, ticker_of
from newsjury.formats.importers.company.publication import YEAR_LAG, assumed_known
from newsjury.formats.importers.company.statements.layouts import read_statements
from newsjury.formats.tables.table import Row
from newsjury.market.calendars import session_close
from newsjury.market.fundamentals.peers import industry_key

MARKET, CURRENCY = "JK", "IDR"
SECTIONS = ("overview", "valuation", "financials", "dividend", "peers")
CLOSE_DATE = ("valuation.latest_close_date", "overview.latest_close_date")
FRACTIONS = {
    "payout_pct": "dividend.payout_ratio",
    "dividend_yield_pct": "dividend.yield_ttm",
    "revenue_growth_pct": "financials.yoy_quarter_revenue_growth",
    "earnings_growth_pct": "financials.yoy_quarter_earnings_growth",
}


def _inside(value: Any, *path: str) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _is_report(source: Source) -> bool:
    return source.has_fields("symbol", "company_name") and any(map(source.has_fields, SECTIONS))


def _read_report(source: Source) -> Iterator[Fact]:
    ticker = ticker_of(source.json["symbol"], MARKET)
    reply = source.records([source.json])
    yield from source.each(reply, lambda row: _company(source, row, ticker))
    yield from source.each(reply, lambda row: _ratios(source, row, ticker))
    years = _inside(source.json, "financials", "historical_financials") or []
    table = source.records([{**year, "date": f"{year['year']}-12-31"} for year in years])
    yield from read_statements(source, table, ticker, CURRENCY, yearly=True)


def _company(source: Source, row: Row, ticker: str) -> Company:
    return Company(
        subject=ticker,
        source=source.name,
        name=row.text("company_name"),
        sector=row.text("overview.sector"),
        industry=row.text("overview.sub_sector"),
        listed_on=row.date("overview.listing_date"),
    )


def _ratios(source: Source, row: Row, ticker: str) -> Ratios | None:
    date = row.date(CLOSE_DATE)
    if date is None:
        source.notice("its ratios have no date and are left out; ask for the overview section too")
        return None
    figures = {
        field: round(100 * number, 4)
        for field, column in FRACTIONS.items()
        if (number := row.number(column)) is not None and (number >= 0 or "growth" in field)
    }
    return Ratios(
        **at_close(ticker, date, source),
        industry=row.text("overview.sub_sector"),
        reporting_currency=CURRENCY,
        **figures,
        **_multiples(source.json, ticker, date.year),
    )


def _multiples(reply: dict[str, Any], ticker: str, year: int) -> dict[str, Any]:
    """This year's row of the history is at the last close; the table of peers lags a little."""
    history = _inside(reply, "valuation", "historical_valuation") or []
    current = {str(each.get("year")): each for each in history}.get(str(year), {})
    groups = (_inside(group, "peers_data", "companies") or [] for group in reply.get("peers") or [])
    companies = {ticker_of(each.get("symbol"), MARKET): each for group in groups for each in group}
    own, found = companies.pop(ticker, {}), {}
    for name, column in (("pe", "pe_ttm"), ("pb", "pb_mrq")):
        others = [each[column] for each in companies.values() if (each.get(column) or 0) > 0]
        found[name] = current.get(name) or own.get(column)
        found[f"peer_{name}"] = median(others) if others[1:] else current.get(f"{name}_peer_avg")
    earned, equity, revenue = map(own.get, ("net_income", "total_equity", "total_revenue"))
    for name, base in (("roe_pct", equity), ("net_margin_pct", revenue)):
        if earned is not None and base and base > 0:
            found[name] = round(100 * earned / base, 4)
    return found


def _read_subsector(source: Source) -> Iterator[Fact]:
    reply = source.json
    history = _inside(reply, "valuation", "historical_valuation") or {}
    days = _inside(reply, "market_cap", "mcap_summary", "monthly_performance") or {}
    latest = max(days, default="9999")
    if not days:
        source.notice("it has no date, so each year's medians count as known at that year's end")

    def medians(row: Row) -> IndustryRatios:
        date = row.need_date("date")
        return IndustryRatios(
            subject=industry_key(reply["sub_sector"]),
            source=source.name,
            known_at=session_close(f"IHSG.{MARKET}", date),
            date=date,
            exchange_suffix=MARKET,
            pe=row.number("pe"),
            pb=row.number("pb"),
            companies=_inside(reply, "statistics", "total_companies"),
        )

    rows = [{**row, "date": min(f"{year}-12-31", latest)} for year, row in history.items()]
    if days and (pe := _inside(reply, "statistics", "filtered_median_pe")) and not rows:
        rows = [{"date": latest, "pe": pe}]
    return source.each(source.records(rows), medians)


def _read_segments(source: Source) -> Iterator[Fact]:
    """The reply is a flow diagram, costs included. A revenue segment is a node with no inflow."""
    ticker, year = ticker_of(source.json["symbol"], MARKET), int(source.json["financial_year"])
    table = source.records(source.json["revenue_breakdown"] or [])
    targets = set(table.cells("target"))

    def segment(row: Row) -> Segment | None:
        name = row.need_text("source")
        known_at = assumed_known(dt.date(year, 12, 31), YEAR_LAG)
        about: dict[str, Any] = {"subject": ticker, "source": source.name, "known_at": known_at}
        revenue = row.need_number("value")
        return None if name in targets else Segment(**about, year=year, name=name, revenue=revenue)

    return source.each(table, segment)


IMPORTERS = (
    Importer("Sectors company report", _is_report, _read_report),
    Importer(
        "Sectors subsector report",
        lambda source: any(source.has_fields("sub_sector", s) for s in ("statistics", "valuation")),
        _read_subsector,
    ),
    Importer(
        "Sectors revenue segments",
        lambda source: source.has_fields("symbol", "financial_year", "revenue_breakdown"),
        _read_segments,
    ),
    Importer(
        "Sectors quarterly financials",
        lambda source: source.table.has("symbol", "date", "operating_pnl", "earnings"),
        lambda source: read_statements(source, source.table, None, CURRENCY, yearly=False),
    ),
)
