"""The SEC's companyfacts. Each figure is known from the filing that gave it, restatements too."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from newsjury.events.facts.base import Fact
from newsjury.events.facts.company import PublicFloat
from newsjury.formats.files.source import Source
from newsjury.formats.importers.company import publication
from newsjury.formats.importers.company.sec.books import Books, Period
from newsjury.formats.importers.company.sec.concepts import CONCEPTS, counts_in
from newsjury.formats.tables.table import Row

TAXONOMIES = ("us-gaap", "ifrs-full", "dei")
FLOAT, COVER_COUNT = "EntityPublicFloat", "EntityCommonStockSharesOutstanding"
REPORTS = ("10-K", "10-Q", "20-F", "40-F", "6-K")
"""Proxy statements repeat some figures, often at the wrong scale."""
FOREIGN_REPORTS = ("20-F", "6-K")
"""These count ordinary shares, of which a depositary receipt stands for an unknown number."""

_CURRENCY = re.compile(r"[A-Z]{3}")


class _Filing(NamedTuple):
    filed: dt.date
    accession: str
    form: str


class _Value(NamedTuple):
    filing: _Filing
    concept: str
    unit: str
    period: Period
    number: float


def recognises(source: Source) -> bool:
    return source.has_fields("cik") and isinstance(source.json.get("facts"), dict)


def read(source: Source) -> Iterator[Fact]:
    cik = publication.cik_of(source.json["cik"])
    about = {"subject": publication.filer(source, cik), "source": source.name}
    filings: dict[_Filing, list[_Value]] = defaultdict(list)
    for value in source.each(source.records(_records(source.json["facts"])), _value):
        filings[value.filing].append(value)
    books: dict[str, Books] = defaultdict(Books)
    for filing, values in sorted(filings.items()):
        yield from _public_floats(filing, values, about)
        # A foreign filer adds a translation into dollars of its latest period only.
        units = Counter(each.unit for each in values if _CURRENCY.fullmatch(each.unit))
        if not units:
            continue
        currency = max(sorted(units), key=units.__getitem__)
        periods = _by_period(values, currency)
        last_end = max((period.end for period in periods if period.start), default=None)
        for kind, end, figures in books[currency].changes_in(periods):
            fields: dict[str, Any] = {
                "known_at": publication.filed_or_assumed(filing.filed, end),
                "url": publication.filing_url(cik, filing.accession),
                **(_counts(filing, values, end) if end == last_end else {}),
            }
            yield kind(**about, **figures, **fields, period_end=end, currency=currency)


def _records(facts: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {**record, "concept": concept, "unit": unit}
        for taxonomy in TAXONOMIES
        for concept, entry in facts.get(taxonomy, {}).items()
        if concept in CONCEPTS or concept in (FLOAT, COVER_COUNT)
        for unit, records in entry["units"].items()
        for record in records
    ]


def _value(row: Row) -> _Value | None:
    form, end = row.text("form") or REPORTS[0], row.need_date("end")
    if not form.startswith(REPORTS):
        return None
    filed = row.date("filed") or end
    return _Value(
        _Filing(filed, row.text("accn") or "", form),
        row.need_text("concept"),
        row.need_text("unit"),
        Period(row.date("start"), end),
        row.need_number("val"),
    )


def _by_period(values: list[_Value], unit: str) -> dict[Period, dict[str, float]]:
    periods: dict[Period, dict[str, float]] = defaultdict(dict)
    for each in values:
        if each.unit == unit:
            periods[each.period][each.concept] = each.number
    return periods


def _counts(filing: _Filing, values: list[_Value], end: dt.date) -> dict[str, Any]:
    """Shares: the shortest period's mean, else the cover page's. Both reflect past splits."""
    if filing.form.startswith(FOREIGN_REPORTS):
        return {}
    periods = _by_period(values, "shares")
    starts = [period.start for period in periods if period.start and period.end == end]
    counts = counts_in(periods[Period(max(starts), end)]) if starts else {}
    if shares := counts.get("shares") or counts.get("diluted_shares"):
        return {**counts, "shares": shares, "shares_as_of": filing.filed} if shares > 0 else {}
    cover = next((each for each in values if each.concept == COVER_COUNT and each.number > 0), None)
    return {"shares": cover.number, "shares_as_of": cover.period.end} if cover else {}


def _public_floats(filing: _Filing, values: list[_Value], about: dict[str, str]) -> list[Fact]:
    return [
        PublicFloat(
            **about,
            known_at=publication.end_of_day(max(filing.filed, each.period.end)),
            date=each.period.end,
            value=each.number,
            currency=each.unit,
        )
        for each in values
        if each.concept == FLOAT and each.number > 0
    ]
