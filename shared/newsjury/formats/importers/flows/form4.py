"""The SEC's forms 3, 4 and 5: as XML, or inside the text of a whole submission."""

import datetime as dt
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from newsjury.errors import UserError
from newsjury.events.facts.base import Fact
from newsjury.events.facts.company import Filing
from newsjury.events.facts.flows import InsiderTrade
from newsjury.formats.files.source import Source
from newsjury.formats.importers.base import Importer
from newsjury.formats.importers.company import publication
from newsjury.formats.importers.flows.insiders import filing_deadline
from newsjury.formats.tables.table import Row
from newsjury.formats.values.zones import EASTERN
from newsjury.market.exchanges import symbols

OPENING, CLOSING = "<ownershipDocument", "</ownershipDocument>"
PATHS = {
    "date": "transactionDate/value",
    "code": "transactionCoding/transactionCode",
    "shares": "transactionAmounts/transactionShares/value",
    "price": "transactionAmounts/transactionPricePerShare/value",
    "shares after": "postTransactionAmounts/sharesOwnedFollowingTransaction/value",
}
ROLES = {"isDirector": "Director", "isOfficer": "Officer", "isTenPercentOwner": "10% owner"}

_ACCEPTED = re.compile(r"<ACCEPTANCE-DATETIME>\s*(\d{14})")
_FILED = re.compile(r"(?:FILED AS OF DATE:|<FILING-DATE>)\s*(\d{8})")
_ACCESSION = re.compile(r"ACCESSION[ -]NUMBER[:>]\s*(\d{10}-\d\d-\d{6})")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def _recognises(source: Source) -> bool:
    return source.text.lstrip().startswith("<") and OPENING in source.text


def _read(source: Source) -> Iterator[Fact]:
    header, _, rest = source.text.partition(OPENING)
    body, closed, _ = rest.partition(CLOSING)
    form = Source(source.path, f'<?xml version="1.0"?>{OPENING}{body}{closed}'.encode()).xml
    if form is None:
        raise UserError("the ownership document in it is not valid XML")
    cik = publication.cik_of(_text(form, "issuer/issuerCik"))
    accession = found[1] if (found := _ACCESSION.search(header)) else ""
    about: dict[str, Any] = {
        "subject": _issuer(source, form, cik),
        "source": source.name,
        "known_at": _known_at(source, header, form),
        "url": publication.filing_url(cik, accession),
    }
    insider, role = _text(form, "reportingOwner/reportingOwnerId/rptOwnerName"), _role(form)

    def trade(row: Row) -> InsiderTrade:
        return InsiderTrade(
            **about,
            date=row.need_date("date"),
            insider=insider,
            role=role,
            code=row.need_text("code"),
            shares=row.need_number("shares"),
            price=row.number("price") or None,
            currency="USD",
            shares_after=row.number("shares after"),
        )

    yield Filing(**about, accession=accession, form=_text(form, "documentType") or "4")
    rows = [
        {name: _text(entry, path) for name, path in PATHS.items()}
        for entry in form.iterfind("nonDerivativeTable/nonDerivativeTransaction")
    ]
    # A date may carry an offset, as in 2024-03-01-05:00.
    yield from source.each(
        source.records([row | {"date": row["date"][:10]} for row in rows]), trade
    )


def _text(element: Element, path: str) -> str:
    return " ".join((element.findtext(path) or "").split())


def _issuer(source: Source, form: Element, cik: int) -> str:
    """Filers type the symbol by hand, so the issuer's number comes first."""
    typed = re.split(r"[,;]", _text(form, "issuer/issuerTradingSymbol"))[0]
    symbol = symbols.normalize(typed) if typed.upper() not in ("NONE", "NA") else None
    return source.directory.by_cik(cik) or symbol or publication.filer(source, cik)


def _role(form: Element) -> str:
    at = "reportingOwner/reportingOwnerRelationship/"
    held = (role for flag, role in ROLES.items() if _text(form, at + flag) in ("1", "true"))
    return _text(form, f"{at}officerTitle") or next(held, "")


def _known_at(source: Source, header: str, form: Element) -> dt.datetime:
    if accepted := _ACCEPTED.search(header):
        return dt.datetime.strptime(accepted[1], "%Y%m%d%H%M%S").replace(tzinfo=EASTERN)
    if filed := _FILED.search(header):
        return publication.end_of_day(dt.date.fromisoformat(filed[1]))
    source.notice("it has no filing time, so it counts as known once it was both signed and due")
    due = map(filing_deadline, _days(form, "periodOfReport", ".//transactionDate/value"))
    days = [*due, *_days(form, "ownerSignature/signatureDate")]
    if not days:
        raise UserError("the form has no date")
    return publication.end_of_day(max(days))


def _days(form: Element, *paths: str) -> list[dt.date]:
    found = (_DAY.search(each.text or "") for path in paths for each in form.iterfind(path))
    return [dt.date.fromisoformat(day[0]) for day in found if day]


IMPORTER = Importer("SEC Form 4", _recognises, _read)
